// A library with no plugin entry.
extern "C" [[gnu::visibility("default")]] int add(int left, int right) { return left + right; }
