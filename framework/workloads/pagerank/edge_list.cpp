// Edge lists: a source id and a target id on each line. The nodes are the ids that appear.
#include <fmt/format.h>

#include <array>
#include <optional>

#include "support/text.hpp"
#include "workloads/pagerank/edge_collector.hpp"
#include "workloads/pagerank/fields.hpp"
#include "workloads/pagerank/graph_file.hpp"

namespace histofw::pagerank {
namespace {

constexpr int max_heading_lines = 5;

using Columns = std::array<std::size_t, 2>;  // of the source and of the target

// A title or a header starts with a word. A mistyped first edge must not pass for one.
bool is_heading(const Fields& fields) {
  const std::string_view first = fields[0].empty() ? fields[1] : fields[0];
  return first.find_first_of("+-.0123456789") != 0 && !(fields.size() == 2 && fields.whole(1));
}

// A header that names both ends says where they are. Otherwise they come first.
Columns columns_named_by(std::string header, std::size_t edge_columns) {
  // Where something else parts the columns, a space is part of a name.
  if (header.find_first_of(",;|\t") != std::string::npos) std::erase(header, ' ');
  const Fields names(header);
  if (names.size() > edge_columns + 1)
    return {0, 1};  // a title, such as "Links from here to there"
  std::array<std::optional<std::size_t>, 2> found;
  for (std::size_t column = names.size(); column-- > 0;) {
    const auto is = [&](std::string_view name) { return same_name(names[column], name); };
    if (is("source") || is("src") || is("from") || is("FromNodeId")) found[0] = column;
    if (is("target") || is("dst") || is("to") || is("ToNodeId") || is("destination")) {
      found[1] = column;
    }
  }
  return found[0] && found[1] ? Columns{*found[0], *found[1]} : Columns{0, 1};
}

std::uint64_t id_in(const TextFile& file, const Fields& fields, std::size_t column) {
  if (const auto id = fields.whole(column)) return *id;
  if (fields[column].empty()) {
    file.fail(fmt::format("an edge needs two node ids, and column {} has none", column + 1));
  }
  file.fail(fmt::format("{} is no node id; ids are whole numbers from 0 to {}",
                        in_quotes(fields[column]), UINT64_MAX));
}

}  // namespace

ListedEdges read_edge_list(TextFile& file, std::string_view first_line) {
  ListedEdges listed;
  EdgeCollector collector;
  std::optional<Columns> columns;  // known from the first edge on
  std::string header;
  int headings = 0;
  bool has_more_columns = false;
  for (std::optional line = first_line; line; line = file.next_line()) {
    const Fields fields(*line);
    if (fields.empty()) continue;
    if (!columns && headings < max_heading_lines && is_heading(fields)) {
      ++headings;
      header = *line;
      listed.notes.push_back(
          fmt::format("line {} is taken for a heading: {}", file.line_number(), in_quotes(*line)));
      continue;
    }
    if (!columns) columns = columns_named_by(header, fields.size());
    const std::uint64_t source = id_in(file, fields, (*columns)[0]);
    collector.add(source, id_in(file, fields, (*columns)[1]));
    if (fields.size() > 2 && !has_more_columns) {
      has_more_columns = true;
      listed.notes.push_back(fmt::format(
          "edges go from column {} to column {}; weights and other columns (first on line {}) "
          "are ignored",
          (*columns)[0] + 1, (*columns)[1] + 1, file.line_number()));
    }
  }
  if (!columns) file.fail("there are no edges; each is a line of two whole-number ids");
  collector.finish(listed.edges, listed.ids);
  return listed;
}

}  // namespace histofw::pagerank
