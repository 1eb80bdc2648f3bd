// What to build, and how each language builds it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/settings.hpp"

namespace histofw {

struct Recipe {
  std::filesystem::path source;  // absolute
  Settings defines = {};
  std::string flags = {};  // as the user wrote them
  // The card, such as "sm_90"; empty if none is visible. If `is_portable`, a list as in CUDAARCHS.
  std::string architecture = {};
  bool is_problem = false;
  bool is_shipped = false;
  bool is_portable = false;   // for other machines too
  std::string compiler = {};  // a command in place of the usual C++ compiler

  std::string entry = {};  // "reference" or "compiled", for those of a problem in Python

  bool is_cuda() const;
  bool is_python() const;
  bool operator<(const Recipe& other) const;
};

using Words = std::vector<std::string>;

struct Toolchain {
  Words command = {};         // empty if there is no such compiler
  std::string absence = {};   // why not, and what to do
  std::string version = {};   // one line
  std::string identity = {};  // all besides a recipe that its output depends on
  Words target_flags = {};    // for the card or the CPU
  Words path_flags = {};      // these name this machine's folders, so records leave them out
};

// The files of one compile are `folder` / `name` with various endings.
struct Workplace {
  std::filesystem::path folder;
  std::string name;
  bool is_current = false;  // whether the compiler starts in `folder`

  std::filesystem::path file(const std::string& ending) const { return folder / (name + ending); }
  std::string word(const std::string& ending) const {
    return is_current ? name + ending : file(ending).string();
  }
};

// A language is these few functions.
struct Language {
  const char* ending;
  // Runs programs. It looks at neither the recipe's macros nor its flags.
  Toolchain (*find_toolchain)(const Recipe& recipe);
  // The flags that decide what the code is: ours, then the user's.
  Words (*flags)(const Recipe& recipe, const Toolchain& toolchain);
  // Makes flags safe to give to the compiler. Throws UsageError for one that cannot be.
  Words (*protect)(const Words& flags, const Workplace& place);
};

const Language& cpp_language();
const Language& cuda_language();
const Language& language_of(const Recipe& recipe);
Toolchain toolchain_for(const Recipe& recipe);

// Writes the wrapper, and gives the command that makes the .so and the .d. Throws UsageError.
Words command_for(const Recipe& recipe, const Toolchain& toolchain, const Workplace& place);

// The words of an environment variable that names a program.
Words command_in(const char* variable);
// Asks for its version. Throws UsageError if it does not run.
Toolchain examine_compiler(Words command, std::string_view version_mark);

// Paths in the user's flags are made absolute.
Words user_flags(const Recipe& recipe);

// The file that is compiled: the macros, the source, and an entry point if it has none.
std::string wrapper_of(const Recipe& recipe);
// How the name of the place where a macro is defined begins.
inline constexpr const char* macro_place = "<--define ";
// What a compiler calls the lines of the wrapper that come after the source.
inline constexpr const char* entry_point_name = "<the call of solve>";

}  // namespace histofw
