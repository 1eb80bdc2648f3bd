#include "experiment/node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace histofw {

void Node::fail(std::string_view message) const {
  if (!source || source->empty()) throw UsageError(std::string(message));
  throw UsageError(fmt::format("{}:{}: {}", printable(*source), line, message));
}

const std::string& Node::as_text(std::string_view what) const {
  if (kind != Kind::scalar) {
    fail(fmt::format("{} takes one value here, not a {}", what,
                     kind == Kind::list ? "list" : "map"));
  }
  return text;
}

const std::vector<Node::Entry>& Node::as_map(std::string_view what) const {
  if (kind != Kind::map) {
    fail(fmt::format("{} takes 'key: value' pairs, not {}", what,
                     kind == Kind::list ? "a list" : in_quotes(text)));
  }
  return entries;
}

const std::vector<Node::Entry>& Node::as_map(std::string_view what,
                                             const std::vector<std::string>& known) const {
  for (const Entry& entry : as_map(what)) {
    const std::string& name = entry.key->text;
    if (std::none_of(known.begin(), known.end(),
                     [&](const std::string& candidate) { return same_name(candidate, name); })) {
      entry.key->fail(
          fmt::format("unknown key {} in {}{}", in_quotes(name), what, suggestion(name, known)));
    }
  }
  return entries;
}

NodePtr Node::find(std::string_view key) const {
  for (const Entry& entry : entries) {
    if (same_name(entry.key->text, key)) return entry.value;
  }
  return nullptr;
}

std::vector<NodePtr> one_or_many(const NodePtr& node, std::string_view what) {
  if (node->kind != Node::Kind::list) return {node};
  if (node->items.empty()) node->fail(fmt::format("{} is an empty list", what));
  return node->items;
}

NodePtr command_line_text(std::string text) {
  auto node = std::make_shared<Node>();
  node->text = std::move(text);
  return node;
}

}  // namespace histofw
