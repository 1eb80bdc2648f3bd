"""Fast, exact histograms of NumPy, PyTorch, CuPy, JAX and dask arrays, on the CPU and the GPU.

The functions give what NumPy's and SciPy's of the same names give. The answers come in the samples'
kind of array, on the same device.

`bench` checks and times kernels with the histofw command, and `load` reads its results.
"""

from . import _native
from ._bench import bench
from ._binned import binned_statistic, binned_statistic_2d, binned_statistic_dd
from ._histograms import bincount, histogram, histogram2d, histogramdd
from ._records import Records, load

__all__ = [
    "Records",
    "bench",
    "bincount",
    "binned_statistic",
    "binned_statistic_2d",
    "binned_statistic_dd",
    "histogram",
    "histogram2d",
    "histogramdd",
    "load",
]
__version__: str = _native.version
