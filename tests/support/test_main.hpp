#pragma once

namespace histofw::test {

// A program whose tests are known only at run time sets this during static initialisation.
inline void (*register_found_tests)() = nullptr;

}  // namespace histofw::test
