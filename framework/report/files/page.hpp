// What a report says, apart from how HTML or Markdown writes it.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "report/files/charts.hpp"
#include "report/table.hpp"

namespace histofw {

struct Page {
  struct Heading {
    std::string text;
  };
  struct Paragraph {
    std::string text;
  };
  // A subject, and a few lines about it.
  struct Card {
    std::string subject;
    std::vector<std::string> lines;
  };
  struct Code {
    std::string text;
  };
  using Block = std::variant<Heading, Paragraph, Card, Code, Table, Chart>;

  std::string title;
  std::vector<Block> blocks;
};

Page compose_page(const Arrangement& arrangement, const Charts& charts);

// One file that needs no other and runs no script.
std::string page_as_html(const Page& page);
std::string page_as_markdown(const Page& page);

}  // namespace histofw
