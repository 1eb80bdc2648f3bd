// An entry of which only the first field, the ABI version, may be read.
#include <cstdint>

extern "C" [[gnu::visibility("default")]] const void* histofw_plugin() {
  alignas(8) static const std::uint32_t abi_version = 999;
  return &abi_version;
}
