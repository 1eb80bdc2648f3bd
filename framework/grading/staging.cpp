#include "grading/staging.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <utility>
#include <vector>

#include "compiler/diagnostics.hpp"
#include "compiler/python_source.hpp"
#include "grading/archives.hpp"
#include "grading/disk_room.hpp"
#include "support/checksum.hpp"
#include "support/errors.hpp"
#include "support/output_file.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t most_handed_file_bytes = 4 << 20;
constexpr std::uint64_t most_handed_bytes = 64 << 20;
constexpr std::size_t most_handed_entries = 2000;
constexpr std::size_t most_opened_archives = 32;
// These count what is passed over too, such as a .git folder.
constexpr ArchiveBounds handed_archive_bounds{512 << 20, 50'000, 30};

// Canvas names a second upload x-1.cu, and a browser a second download x (1).cu.
fs::path without_copy_number(fs::path file) {
  static const std::regex number(
      R"((-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d+| ?\(\d+\))+$)");
  return file.replace_filename(std::regex_replace(file.stem().string(), number, "") +
                               file.extension().string());
}

std::string some_names(std::vector<std::string> names) {
  constexpr std::size_t most = 8;
  if (names.size() > most) {
    names.resize(most);
    names.emplace_back("and more");
  }
  return printable(fmt::format("{}", fmt::join(names, ", ")));
}

// A submission's plain files, by their names within it. Throws a Grade if they cannot be had.
class HandedFiles {
 public:
  std::map<fs::path, std::string> contents;
  std::vector<std::string> left_out;
  std::vector<Submission::Part> archives;  // that are still closed
  std::vector<std::string> unreadable;     // archives

  void add(const fs::path& path, fs::path name) {
    if (++entries_ > most_handed_entries || bytes_ > most_handed_bytes) {
      throw Grade{GradeStatus::unreadable,
                  fmt::format("it has over {} files or {}", most_handed_entries,
                              format_bytes(most_handed_bytes))};
    }
    const fs::file_status status = fs::symlink_status(path);
    if (fs::is_directory(status)) {
      for (const fs::path& inner : std::set<fs::path>(fs::directory_iterator(path), {})) {
        if (!is_litter(inner)) add(inner, name / inner.filename());
      }
      return;
    }
    if (name.empty() || is_litter(name)) name = path.filename();
    const std::string ending = lower_cased(name.extension().string());
    if (!fs::is_regular_file(status)) {
      left_out.push_back(name.string() + " (a link or a special file, which is not read)");
    } else if (is_archive_name(name)) {
      archives.push_back({path, name});
    } else if (fs::file_size(path) > most_handed_file_bytes) {
      left_out.push_back(
          fmt::format("{} (over {})", name.string(), format_bytes(most_handed_file_bytes)));
    } else {
      if (is_source_name("x" + ending)) name = includable(name.replace_extension(ending));
      if (contents.contains(name)) name = fmt::format("copy {}", entries_) / name;
      contents[name] = File::open_to_read(path).read_all(most_handed_file_bytes);
      bytes_ += contents[name].size();
    }
  }

  // Goes one level deeper: the archives within these stay closed.
  void unpack_archives(const fs::path& folder, const GradingSandbox& sandbox) {
    for (const Submission::Part& archive : std::exchange(archives, {})) {
      if (++opened_ > most_opened_archives) {
        throw Grade{GradeStatus::unreadable,
                    fmt::format("it has over {} archives", most_opened_archives)};
      }
      const fs::path place = folder / std::to_string(opened_);
      if (const auto bytes = unpack_archive(archive.path, place, left_to_unpack_, sandbox)) {
        left_to_unpack_.bytes -= *bytes;
        add(place, archive.name);
      } else {
        unreadable.push_back(archive.name);
      }
    }
  }

  std::vector<std::string> sources(const std::string& wanted) const {
    std::vector<std::string> found;
    for (const auto& [name, text] : contents) {
      if (wanted.empty() ? is_source_name(name)
                         : same_name(name.filename().string(), wanted) ||
                               same_name(without_copy_number(name.filename()).string(), wanted))
        found.push_back(name);
    }
    const auto is_helper = [&](const std::string& name) {
      return !has_entry_point(name, contents.at(name));
    };
    // Students also hand in the scripts that drew their charts.
    if (wanted.empty() && !std::ranges::all_of(found, is_python_name))
      std::erase_if(
          found, [&](const std::string& name) { return is_python_name(name) && is_helper(name); });
    if (found.size() > 1 && !std::ranges::all_of(found, is_helper)) std::erase_if(found, is_helper);
    return found;
  }

 private:
  // An #include cannot name these letters.
  static fs::path includable(std::string name) {
    std::ranges::replace_if(
        name, [](char letter) { return letter == '"' || letter == '\n' || letter == '\r'; }, '_');
    return name;
  }

  std::size_t entries_ = 0;
  std::uint64_t bytes_ = 0;
  std::size_t opened_ = 0;
  ArchiveBounds left_to_unpack_ = handed_archive_bounds;
};

// The teacher has saved one source for each student, so none can have the name that was asked for.
bool is_named_for_student(const Submission& submission, const fs::path& asked_for) {
  if (!submission.id.empty() || submission.parts.size() != 1) return false;
  const Submission::Part& only = submission.parts.front();
  return only.name == only.path.filename() &&
         same_name(only.path.extension().string(), asked_for.extension().string());
}

fs::path the_one_source(const HandedFiles& handed, const std::string& wanted) {
  const std::vector<std::string> sources = handed.sources(wanted);
  if (sources.size() == 1) return sources.front();
  if (!sources.empty())
    throw Grade{GradeStatus::ambiguous, "several files may be the one: " + some_names(sources)};
  if (!handed.unreadable.empty()) {
    throw Grade{GradeStatus::unreadable,
                in_quotes(handed.unreadable.front()) +
                    " is no archive, or is damaged, too large or has a password"};
  }
  std::vector<std::string> others = handed.left_out;
  for (const auto& [name, text] : handed.contents) others.push_back(name);
  throw Grade{GradeStatus::missing,
              fmt::format("there is no {}{}", wanted.empty() ? ".cu, .cpp or .py file" : wanted,
                          others.empty() ? "" : ", only " + some_names(others))};
}

}  // namespace

Staged stage_submission(const Submission& submission, const std::string& asked_for,
                        const fs::path& folder, const GradingSandbox& sandbox) {
  Staged staged{folder};
  try {
    fs::create_directories(staged.files());
    const TemporaryFolder unpacked(folder);
    HandedFiles handed;
    for (const Submission::Part& part : submission.parts) handed.add(part.path, part.name);
    const std::string wanted = is_named_for_student(submission, asked_for) ? "" : asked_for;
    while (handed.sources(wanted).empty() && !handed.archives.empty())
      handed.unpack_archives(unpacked.path(), sandbox);
    const fs::path source = the_one_source(handed, wanted);
    if (const auto fault = plain_text_fault(source, handed.contents[source]))
      throw Grade{GradeStatus::unreadable, *fault};
    staged.source = staged.files() / source;
    // The source includes a header by the name that it had before it was uploaded again.
    for (const auto& [name, text] : std::map(handed.contents))
      if (name.has_extension()) handed.contents.emplace(without_copy_number(name), text);
    std::string all = source;
    for (const auto& [name, text] : handed.contents) {
      fs::create_directories((staged.files() / name).parent_path());
      OutputFile(staged.files() / name).write(text);
      all += '\0' + name.string() + checksum_of_text(text);
    }
    staged.checksum = checksum_of_text(all);
  } catch (const Grade& refusal) {
    staged.refusal = refusal;
  } catch (const Interrupted&) {
    throw;
  } catch (const std::runtime_error& error) {
    staged.our_fault = message_of(error);
    staged.refusal = {GradeStatus::not_run,
                      lack_of_room(folder.parent_path()).value_or("its files could not be copied")};
  }
  return staged;
}

}  // namespace histofw
