# GPU MODE's histogram problem, by the histogram library.
import histofw


def custom_kernel(data):
    return histofw.histogram(data[0], 256, (0, 256))[0]
