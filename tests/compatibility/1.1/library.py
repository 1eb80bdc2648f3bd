"""Uses every function and argument of the Python package of release 1.1."""

import histofw
import numpy as np

a = np.array([[0, 1, 1], [2, 3, 3]])
ones = np.ones(a.shape)
more = {"threads": 2, "deterministic": True}

counts, edges = histofw.histogram(a, 2, (0, 4), False, None, 1)
assert (counts.tolist(), edges.tolist()) == ([[3, 0], [0, 3]], [0, 2, 4])
sums, _ = histofw.histogram(a=a, bins=edges, density=False, weights=ones, out=np.ones(2), **more)
assert sums.tolist() == [4, 4]
assert histofw.histogram(a, bins=2, range=(0, 4), density=True, axis=(0, 1))[0].sum() == 0.5

counts, xedges, yedges = histofw.histogram2d(a[0], a[1], 2, ((0, 2), (2, 4)), False, None)
assert counts.tolist() == [[1, 0], [0, 2]]
sums, *_ = histofw.histogram2d(
    x=a[0], y=a[1], bins=(xedges, yedges), range=None, weights=ones[0], out=np.ones((2, 2)), **more
)
assert sums.tolist() == [[2, 1], [1, 3]]

assert histofw.bincount(a, None, 5, 1).tolist() == [[1, 2, 0, 0, 0], [0, 0, 1, 2, 0]]
sums = histofw.bincount(x=a[0], weights=ones[0], minlength=2, axis=None, out=np.ones(2), **more)
assert sums.tolist() == [2, 3]
