#include "grading/submissions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "grading/archives.hpp"
#include "grading/grade.hpp"
#include "grading/gradescope.hpp"
#include "support/checksum.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

namespace fs = std::filesystem;

// Canvas's lastfirst_LATE_12_34_x.cu has the student's id and the file's. A text entry or a link
// has no file's id.
bool is_canvas_name(const std::string& text, std::smatch& found) {
  static const std::regex canvas(
      R"(([^]+?)(_LATE|_late)?_(\d+)_(?:\d+_([^]+)|((?:text|link)\.html)))");
  return std::regex_match(text, found, canvas);
}

std::string canvas_prefix(const std::string& text) {
  std::smatch found;
  return is_canvas_name(text, found) && found[4].matched ? text.substr(0, found.position(4)) : "";
}

// Its key only says which scheme of names it follows, so that two schemes share no student.
Submission submission_of_entry(const fs::path& path, const std::multiset<std::string>& prefixes) {
  // Full Name_123_assignsubmission_file/, or without folders Full Name_123_assignsubmission_file_x.
  // The default group has no id.
  static const std::regex moodle(R"(([^]+?)(?:_(\d+))?_assignsubmission_[a-z]+_?([^]*))");
  static const std::regex anonymous(
      R"((LATE_|late_)?anon_([A-Za-z0-9]+)_(?:\d+_([^]+)|((?:text|link)\.html)))");
  const std::string text = path.filename();
  std::smatch found;
  if (std::regex_match(text, found, moodle))
    return {"Moodle", found[1], found[2], false, {{path, found[3]}}};
  if (std::regex_match(text, found, anonymous))
    return {"Canvas", found[2], found[2], found[1].matched, {{path, found.format("$3$4")}}};
  // Canvas gives no two files one id, so a prefix that several have is something else, such as a
  // date.
  if (is_canvas_name(text, found) && (found[5].matched || prefixes.count(canvas_prefix(text)) == 1))
    return {"Canvas", found[1], found[3], found[2].matched, {{path, found.format("$4$5")}}};
  std::error_code dangling;
  if (fs::is_directory(path, dangling)) return {"", text, "", false, {{path, ""}}};
  return {"", bare_name(path), "", false, {{path, text}}};
}

std::string name_with_id(const Submission& one) {
  return one.id.empty() || one.id == one.name ? one.name : fmt::format("{} ({})", one.name, one.id);
}

// Gives each a key that no other has, even on a disk that ignores letter case.
void tell_apart(std::vector<Submission>& all) {
  constexpr std::size_t longest_key = 240;  // a file's name has 255 bytes at most
  std::multiset<std::string> names;
  for (const Submission& one : all) names.insert(one.name);
  std::set<std::string> keys;
  for (Submission& one : all) {
    const std::string wanted = name_with_id(one);
    std::string full = wanted;
    const auto is_taken = [&] {
      return keys.contains(lower_cased(full)) || (full != one.name && names.contains(full));
    };
    for (int number = 2; is_taken(); ++number) full = fmt::format("{} {}", wanted, number);
    keys.insert(lower_cased(full));
    const bool can_name_file = full.size() <= longest_key && !full.starts_with('.') &&
                               full.find('/') == std::string::npos &&
                               full.find('\0') == std::string::npos;
    one.key = can_name_file ? full : checksum_of_text(full);
    if (names.count(one.name) > 1) one.name = full;
  }
}

}  // namespace

bool is_litter(const fs::path& entry) {
  const std::string name = lower_cased(entry.filename().string());
  return name.starts_with('.') || name.ends_with('~') || name == "__macosx" ||
         name == "thumbs.db" || name == "desktop.ini";
}

fs::path unpack_download(const fs::path& archive, const fs::path& folder) {
  constexpr ArchiveBounds bounds{std::uint64_t{16} << 30, 1'000'000, 600};
  const auto refuse = [&](const std::string& cause) {
    throw UsageError(fmt::format("cannot unpack {}: {}", in_quotes(archive.string()), cause));
  };
  if (!fs::exists(archive)) refuse("there is no such file");
  try {
    if (!unpack_archive(archive, folder, bounds,
                        GradingSandbox(GradingSandbox::Kind::only_limits, {}, {})))
      refuse("it is damaged, has a password or holds over " + format_bytes(bounds.bytes));
  } catch (const Grade& fault) {
    refuse(fault.message);
  }
  std::set<fs::path> entries(fs::directory_iterator(folder), {});
  std::erase_if(entries, is_litter);
  const fs::path inner = folder / bare_name(archive);
  return entries.size() == 1 && fs::is_directory(fs::symlink_status(inner)) ? inner : folder;
}

std::vector<Submission> find_submissions(const fs::path& folder,
                                         const std::vector<fs::path>& teachers_files) {
  std::error_code error;
  std::set<fs::path> entries(fs::directory_iterator(folder, error), {});
  if (error) {
    throw UsageError(
        fmt::format("cannot read the folder {}: {}", in_quotes(folder.string()), error.message()));
  }
  std::erase_if(entries, [&](const fs::path& path) {
    const auto is_it = [&](const fs::path& file) { return fs::equivalent(file, path, error); };
    return is_litter(path) || path.filename() == "submission_metadata.csv" ||
           (!fs::is_symlink(path) && std::ranges::any_of(teachers_files, is_it));
  });
  // Gradescope's download unpacks into a folder of its own.
  if (entries.size() == 1 && fs::exists(*entries.begin() / gradescope_metadata, error))
    return find_submissions(*entries.begin(), teachers_files);
  std::map<std::string, std::vector<Submitter>> submitters;
  if (entries.erase(folder / gradescope_metadata) > 0)
    submitters = read_submitters(folder / gradescope_metadata);
  std::multiset<std::string> prefixes;
  for (const fs::path& path : entries) prefixes.insert(canvas_prefix(path.filename()));

  std::map<std::pair<std::string, std::string>, Submission> students;
  const auto add = [&](const Submission& one) {
    const auto [known, is_new] = students.emplace(std::pair(name_with_id(one), one.key), one);
    if (!is_new) known->second.parts.push_back(one.parts.front());
    known->second.is_late = known->second.is_late || one.is_late;
  };
  for (const fs::path& path : entries) {
    const Submission one = submission_of_entry(path, prefixes);
    auto group = submitters.find(path.filename());
    if (group == submitters.end()) group = submitters.find(one.name);
    if (group == submitters.end()) {
      add(one);
      continue;
    }
    int member = 0;  // two may have one name and no id
    for (const auto& [name, id] : group->second)
      add({fmt::format("{} {}", group->first, ++member), name, id, false, one.parts});
  }
  if (students.empty()) throw UsageError(in_quotes(folder.string()) + " holds no submission");
  std::vector<Submission> all;
  all.reserve(students.size());
  for (auto& [who, one] : students) all.push_back(std::move(one));
  tell_apart(all);
  return all;
}

}  // namespace histofw
