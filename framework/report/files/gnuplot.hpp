// One run of gnuplot that draws any number of charts.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace histofw {

class Gnuplot {
 public:
  static constexpr int width = 600;

  // Starts a chart. Its title and subtitle stand above the `height` pixels that the plot gets.
  void begin_chart(const std::string& title, const std::string& subtitle, int height);
  void add(std::string_view commands);

  // A quoted stand-in for `text`, cut to `longest` characters. The text itself goes only into the
  // finished SVG: gnuplot acts on backticks, percent signs and entities in what it is given.
  std::string text(std::string_view text, std::size_t longest = 70);

  // An SVG for each chart. Throws std::runtime_error with the cause.
  std::vector<std::string> draw() const;

 private:
  std::string with_texts(std::string_view svg) const;

  std::string script_;
  std::vector<std::string> texts_;
  int charts_ = 0;
};

// Safe in the text and the quoted attributes of HTML and SVG.
std::string xml_text(std::string_view text);

}  // namespace histofw
