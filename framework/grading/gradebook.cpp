#include "grading/gradebook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "results/record_json.hpp"
#include "results/results_file.hpp"
#include "support/errors.hpp"
#include "support/file_lock.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

namespace fs = std::filesystem;

constexpr const char* gradebook_head = "grading.json";
constexpr const char* graded_folder = "graded";

std::vector<std::string> graded_keys(const fs::path& folder) {
  std::vector<std::string> keys;
  std::error_code absent;
  for (const fs::path& file : fs::directory_iterator(folder / graded_folder, absent)) {
    if (!file.filename().string().starts_with('.')) keys.push_back(file.stem());
  }
  return keys;
}

template <class Read>
auto read_gradebook_file(const fs::path& file, const Read& read) {
  try {
    return read(nlohmann::json::parse(File::open_to_read(file).read_all(UINT64_MAX)));
  } catch (const nlohmann::json::exception&) {
    throw UsageError(in_quotes(file.string()) + " is damaged");
  }
}

auto texts_of(Grade& grade) {
  return std::map<const char*, std::string*>{{"message", &grade.message},
                                             {"source", &grade.source},
                                             {"failingInput", &grade.failing_input},
                                             {"repeat", &grade.repeat},
                                             {"printed", &grade.printed}};
}

Grade grade_from_json(const nlohmann::json& json) {
  const auto* name = std::ranges::find(grade_status_names, json.at("status").get<std::string>());
  if (name == grade_status_names.end()) throw UsageError("it has an unknown status");
  Grade grade{static_cast<GradeStatus>(name - grade_status_names.begin())};
  for (const auto& [key, text] : texts_of(grade)) json.at(key).get_to(*text);
  json.at("checked").get_to(grade.checked);
  for (const nlohmann::json& record : json.at("records"))
    grade.records.push_back(record_from_json(record));
  return grade;
}

[[noreturn]] void refuse_folder(const fs::path& folder, const char* holding) {
  throw UsageError(fmt::format("{} already has {}", in_quotes(folder.string()), holding));
}

void refuse_other_results(const fs::path& folder) {
  if (has_writer(folder / results_file_name))
    throw UsageError("another run is writing to " + in_quotes(folder.string()));
  std::error_code absent;
  for (const char* name : {results_file_name, "grades.csv", "feedback", graded_folder}) {
    if (fs::exists(folder / name, absent) && !fs::exists(folder / gradebook_head, absent))
      refuse_folder(folder, "results that grade did not make; choose another folder");
  }
}

}  // namespace

std::optional<std::uint32_t> Gradebook::earlier_seed(const fs::path& folder, bool resume) {
  refuse_other_results(folder);
  if (graded_keys(folder).empty()) return std::nullopt;
  if (!resume) refuse_folder(folder, "grades; add --resume, or choose another folder");
  return read_gradebook_file(folder / gradebook_head, [](const nlohmann::json& head) {
    return head.at("seed").get<std::uint32_t>();
  });
}

Gradebook::Gradebook(fs::path folder, std::uint32_t seed, Terms terms, Listener listener)
    : tell_(std::move(listener)),
      folder_(std::move(folder)),
      seed_(seed),
      terms_(std::move(terms)) {
  create_folder(folder_);
  // A sweep may have come since earlier_seed looked. It takes this same lock.
  refuse_other_results(folder_);
  lock_ = lock_for_writing(folder_ / results_file_name);
  if (!lock_) throw UsageError("another run is writing to " + in_quotes(folder_.string()));
  if (keys().empty()) {
    write_head();
    create_folder(folder_ / graded_folder);
    fs::remove(folder_ / graded_folder / (std::string(yardsticks_key) + ".json"));
    return;
  }
  read_gradebook_file(folder_ / gradebook_head, [&](const nlohmann::json& head) {
    head.at("limits").get_to(limits_);
    std::string changed = head.at("seed") == seed_ ? "" : "the seed";
    for (const auto& [what, checksum] : terms_) {
      if (changed.empty() && head.at("terms").value(what, "") != checksum) changed = what;
    }
    if (changed.empty()) return;
    throw UsageError(fmt::format(
        "cannot resume: {} has changed, so old and new grades would not compare; choose another "
        "--output folder",
        changed));
  });
}

void Gradebook::write_head() const {
  OutputFile(folder_ / gradebook_head)
      .write(json_line({{"seed", seed_}, {"terms", terms_}, {"limits", limits_}}) + '\n');
}

std::vector<std::string> Gradebook::keys() const { return graded_keys(folder_); }

std::optional<Grade> Gradebook::read(const fs::path& folder, const std::string& key,
                                     const Basis& basis, const Listener& tell) {
  const fs::path file = folder / graded_folder / (key + ".json");
  if (!fs::exists(file)) return std::nullopt;
  try {
    return read_gradebook_file(file, [&](const nlohmann::json& json) {
      const Grade grade = grade_from_json(json);
      const bool holds = json.at("files") == basis.files &&
                         (grade.is_right() || json.at("bounds") == basis.bounds);
      return holds ? std::optional(grade) : std::nullopt;
    });
  } catch (const UsageError& error) {
    tell(event::Note{fmt::format("grading {} again: {}", in_quotes(key), message_of(error))});
    return std::nullopt;
  }
}

void Gradebook::store(const std::string& key, const Basis& basis, Grade& grade) {
  nlohmann::json json = {{"files", basis.files},
                         {"bounds", basis.bounds},
                         {"status", grade_status_name(grade.status)},
                         {"checked", grade.checked},
                         {"records", nlohmann::json::array()}};
  for (const auto& [name, text] : texts_of(grade)) json[name] = *text;
  for (Record& record : grade.records) {
    if (record.status == Status::ok && !record.limit_name.empty()) {
      const auto gpus = record.params.find("gpus");
      const std::string what =
          fmt::format("{} x{} {}", record.limit_name,
                      gpus == record.params.end() ? "1" : format_value(gpus->second),
                      printable(format_settings(record.input)));
      const auto [first, is_new] = limits_.emplace(what, record.limit);
      record.limit = first->second;
      if (is_new) write_head();
    }
    json["records"].push_back(record_to_json(record));
  }
  OutputFile(folder_ / graded_folder / (key + ".json")).write(json_line(json) + '\n');
}

}  // namespace histofw
