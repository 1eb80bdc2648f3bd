# LeetGPU's histogram problem, by the histogram library.
import histofw


def solve(samples, histogram, count, bins):
    histogram.copy_(histofw.bincount(samples, length=bins))
