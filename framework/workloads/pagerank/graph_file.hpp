// Reading graphs from edge lists and Matrix Market files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/text_file.hpp"
#include "workloads/pagerank/graph.hpp"

namespace histofw::pagerank {

// The first line tells the format. A repeated edge counts once. `name` is what messages call the
// file. Throws UsageError, with the line, for a malformed one.
NamedGraph read_graph(const std::filesystem::path& path, const std::string& name, bool undirected);

// What the reader of one format found.
struct ListedEdges {
  std::vector<Edge> edges;
  std::vector<std::uint64_t> ids;  // rising
  bool symmetric = false;
  std::vector<std::string> notes;
};

// Both go on from the file's first line.
ListedEdges read_edge_list(TextFile& file, std::string_view first_line);
ListedEdges read_matrix_market(TextFile& file, std::string_view banner);

}  // namespace histofw::pagerank
