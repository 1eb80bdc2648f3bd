// The tables in a Markdown file that are made from results folders.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace histofw {

struct RefreshedMarkdown {
  std::string text;
  std::vector<std::size_t> drifted;  // the lines of the markers whose tables changed
};

// The file's text, with what stands between "<!-- histofw table: FOLDER [N] -->" and
// "<!-- /histofw table -->" made anew. Writes nothing. Throws UsageError as "file:line: cause".
RefreshedMarkdown refresh_marked_tables(const std::filesystem::path& file);

}  // namespace histofw
