# GPU MODE's histogram problem, by the histogram library.
import histofw


def custom_kernel(data):
    return histofw.bincount(data[0], length=256)
