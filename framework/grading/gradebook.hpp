// What a grading keeps between runs: DIR/grading.json, and a file for each grade in DIR/graded.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grading/grade.hpp"
#include "results/events.hpp"
#include "support/file.hpp"

namespace histofw {

// Holds the folder's lock for as long as it lives.
class Gradebook {
 public:
  // Checksums of what must not change between two grades, by what to call each in a message.
  using Terms = std::map<std::string, std::string>;

  // What a grade was made from.
  struct Basis {
    std::string files;
    std::string bounds = {};  // on time and memory, which matter only to one that failed
  };

  // Empty if the folder has no grade yet. Throws UsageError if it has and `resume` is false, or if
  // it holds other results.
  static std::optional<std::uint32_t> earlier_seed(const std::filesystem::path& folder,
                                                   bool resume);

  // Throws UsageError if its grades were made on other terms, or another run is writing to it.
  Gradebook(std::filesystem::path folder, std::uint32_t seed, Terms terms,
            Listener listener = ignore_event);

  // The key of the yardsticks' records. No submission's starts with a dot.
  static constexpr const char* yardsticks_key = ".yardsticks";

  std::optional<Grade> find(const std::string& key, const Basis& basis) const {
    return read(folder_, key, basis, tell_);
  }
  // The same for a book that another process may hold.
  static std::optional<Grade> read(const std::filesystem::path& folder, const std::string& key,
                                   const Basis& basis, const Listener& tell);
  // A limit varies from run to run, so each record gets the one that was measured first.
  void store(const std::string& key, const Basis& basis, Grade& grade);
  // Of all the submissions that were ever graded here.
  std::vector<std::string> keys() const;

 private:
  void write_head() const;

  Listener tell_;
  std::filesystem::path folder_;
  std::uint32_t seed_;
  Terms terms_;
  std::map<std::string, double> limits_;
  std::optional<File> lock_;
};

}  // namespace histofw
