#include "workloads/knapsack/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <string_view>
#include <utility>
#include <vector>

#include "support/text.hpp"
#include "support/text_file.hpp"

namespace histofw::knapsack {
namespace {

bool starts_like_number(std::string_view field) {
  return std::string_view("0123456789+-.").find(field.front()) != std::string_view::npos;
}

class Reader {
 public:
  Reader(const std::filesystem::path& path, const std::string& name, std::string columns)
      : file_(path, name), columns_(std::move(columns)) {}

  Problem read() {
    for (advance(); !fields_.empty() && !starts_like_number(fields_.front()); advance()) {
      take_heading();
    }
    if (fields_.empty()) file_.fail("no line gives the number of items and the capacity");
    if (fields_.size() > 2) expect_fields(2, "the number of items and the capacity");
    const bool is_jooken = fields_.size() == 1;
    count_ = number(0, "the number of items");
    count_line_ = file_.line_number();
    if (count_ > max_items) file_.fail(fmt::format("{} items; the limit is {}", count_, max_items));
    if (!is_jooken) problem_.capacity = number(1, "the capacity");

    for (advance(); is_heading(); advance()) take_heading();
    problem_.columns = columns_ != by_format ? columns_ : is_jooken ? profit_first : weight_first;
    read_items(is_jooken);
    if (is_jooken) {
      read_closing_capacity();
    } else if (is_solution()) {
      skip_solution();
    }
    if (!fields_.empty()) refuse_extra_line();
    return std::move(problem_);
  }

 private:
  // Splits the next line that has fields. There are none at the end of the file.
  void advance() {
    constexpr std::string_view separators = " \t,;\"";
    for (fields_.clear(); fields_.empty();) {
      const auto line = file_.next_line();
      if (!line) return;
      const std::string_view text = line->substr(0, line->find('#'));
      // No line of a valid file has more fields than that, so a longer one need not be kept.
      for (std::size_t at = text.find_first_not_of(separators);
           at != std::string_view::npos && std::ssize(fields_) <= max_items;) {
        const std::size_t end = text.find_first_of(separators, at);
        fields_.push_back(text.substr(at, end - at));
        at = text.find_first_not_of(separators, end);
      }
    }
  }

  bool is_heading() const {
    return !fields_.empty() && std::none_of(fields_.begin(), fields_.end(), starts_like_number);
  }

  // A heading that ends in the two columns' names settles their order. Any other is a title.
  void take_heading() {
    if (fields_.size() < 2 || fields_.size() > 3) return;
    const auto meaning = [](std::string_view field) {
      std::string word = lower_cased(field);
      if (word.ends_with('s')) word.pop_back();
      return word == "w"                                     ? "weight"
             : word == "p" || word == "v" || word == "value" ? "profit"
                                                             : word;
    };
    const std::string order = meaning(fields_[fields_.size() - 2]) + "," + meaning(fields_.back());
    if (order != weight_first && order != profit_first) return;
    if (columns_ != by_format && columns_ != order) {
      file_.fail(fmt::format("this heading says {}, but --columns or an earlier one says {}", order,
                             columns_));
    }
    columns_ = order;
  }

  void read_items(bool has_ids) {
    const std::size_t first = has_ids ? 1 : 0;
    const std::size_t weight_at = first + (problem_.columns == weight_first ? 0 : 1);
    const std::size_t profit_at = first + (problem_.columns == weight_first ? 1 : 0);
    const std::string layout = has_ids ? fmt::format("id,{}, because line {} gives no capacity",
                                                     problem_.columns, count_line_)
                                       : problem_.columns;
    for (; std::ssize(problem_.items) < count_; advance()) {
      const bool is_closing_line =
          has_ids ? fields_.size() == 1 && !problem_.items.empty() : count_ > 2 && is_solution();
      if (fields_.empty() || is_closing_line) {
        file_.fail(fmt::format("the items end after {} of the {} that line {} announces",
                               problem_.items.size(), count_, count_line_));
      }
      expect_fields(first + 2, layout);
      if (has_ids) number(0, "the id");
      problem_.items.push_back({number(weight_at, "the weight"), number(profit_at, "the profit")});
    }
  }

  void read_closing_capacity() {
    if (fields_.size() == 3) refuse_extra_line();
    expect_fields(1, "the capacity, after the last item");
    problem_.capacity = number(0, "the capacity");
    advance();
  }

  bool is_solution() const {
    return count_ > 0 && std::ssize(fields_) == count_ &&
           std::all_of(fields_.begin(), fields_.end(),
                       [](std::string_view field) { return field == "0" || field == "1"; });
  }

  // Pisinger's columns are the reverse of the course's, and either order gives a valid problem.
  void skip_solution() {
    if (columns_ == by_format) {
      file_.fail(
          fmt::format("this looks like Pisinger's solution line, and his files have the profit "
                      "first: add --columns {} (or {})",
                      profit_first, weight_first));
    }
    advance();
  }

  [[noreturn]] void refuse_extra_line() const {
    file_.fail(fmt::format("one line too many: line {} announces {} item{}", count_line_, count_,
                           count_ == 1 ? "" : "s"));
  }

  void expect_fields(std::size_t count, std::string_view layout) const {
    if (fields_.size() == count) return;
    file_.fail(fmt::format("expected {} number{} ({}), found {}", count, count == 1 ? "" : "s",
                           layout, fields_.size()));
  }

  std::int64_t number(std::size_t index, std::string_view what) const {
    const std::string_view digits = fields_[index].substr(fields_[index].starts_with('+') ? 1 : 0);
    const char* last = digits.data() + digits.size();
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), last, value);
    if (error != std::errc{} || end != last || value < 0) {
      file_.fail(fmt::format("{} must be a whole number from 0 to 2^63 - 1, not {}", what,
                             in_quotes(fields_[index])));
    }
    return value;
  }

  TextFile file_;
  std::string columns_;
  std::vector<std::string_view> fields_;
  std::int64_t count_ = 0;
  std::size_t count_line_ = 0;
  Problem problem_;
};

}  // namespace

Problem read_problem(const std::filesystem::path& path, const std::string& name,
                     const std::string& columns) {
  return Reader(path, name, columns).read();
}

}  // namespace histofw::knapsack
