// Crashes in a static initialiser, before the host can ask it anything.
#include <cstdlib>

[[gnu::constructor]] static void crash() { std::abort(); }
