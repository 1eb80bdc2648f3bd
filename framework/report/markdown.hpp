// GitHub-flavoured Markdown.
#pragma once

#include <string>
#include <string_view>

#include "report/table.hpp"

namespace histofw {

// On one line, with nothing that Markdown or HTML would act on.
std::string markdown_text(std::string_view text);

// With its title above it, if it has one.
std::string markdown_table(const Table& table);

}  // namespace histofw
