# LeetGPU's histogram problem, by the histogram library.
import histofw


def solve(samples, histogram, count, bins):
    # A last edge between two integers keeps the value `bins` out.
    counts, _ = histofw.histogram(samples, bins, (-0.5, bins - 0.5))
    histogram.copy_(counts)
