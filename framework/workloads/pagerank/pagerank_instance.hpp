#pragma once

#include <histofw/pagerank.hpp>

#include <memory>

#include "workloads/instance.hpp"
#include "workloads/pagerank/graph.hpp"

namespace histofw::pagerank {

// The nodes and edges of `shape` are taken from the graph.
std::unique_ptr<Instance> make_instance(NamedGraph named, PageRank::Shape shape);

}  // namespace histofw::pagerank
