// Asks for a GPU, in a build with or without CUDA.
#include "../right_histogram.hpp"

using histofw::Placement;

HISTOFW_PLUGIN(histofw::test::RightHistogram, {.name = "wants_gpu", .placement = Placement::gpu})
