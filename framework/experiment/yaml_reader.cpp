#include "experiment/yaml_reader.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "experiment/typing_slips.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

// Between braces, YAML takes `x:size` for one word, and the 5 of `1,5` for a key.
const char* likely_slip(const std::string& key) {
  if (key.find(':') != std::string::npos) return "; put a space after the colon";
  return key.front() >= '0' && key.front() <= '9'
             ? "; write a number with a point, as in 1.5, and a list in brackets"
             : "";
}

constexpr std::size_t max_file_bytes = 1 << 20;
constexpr std::size_t max_depth = 32;
// Nodes plus characters, with aliases written out. No file within the size limit reaches this
// alone.
constexpr std::size_t max_weight = 4 * max_file_bytes;

class TreeBuilder final : public YAML::EventHandler {
 public:
  explicit TreeBuilder(const std::string& source)
      : source_(std::make_shared<const std::string>(source)) {}

  NodePtr finished_root() const {
    if (!root_) fail(0, "there is nothing in this file");
    if (valueless_) {
      valueless_->fail(valueless_->text.empty() ? "a value is missing"
                                                : in_quotes(valueless_->text) + " has no value" +
                                                      likely_slip(valueless_->text));
    }
    return root_;
  }

  [[noreturn]] void fail(int line_from_zero, std::string_view message) const {
    make(Node::Kind::scalar, line_from_zero)->fail(message);
  }

  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (open_.empty()) return;  // an empty document, as after a closing '---'
    // Reported at the end: yaml-cpp also sees a null just before it finds an unclosed bracket.
    if (!valueless_)
      valueless_ = open_.back().key ? open_.back().key : make(Node::Kind::scalar, mark.line);
    attach({make(Node::Kind::scalar, mark.line), 1, 0}, anchor, mark.line);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) fail(mark.line, "an alias may not refer to what contains it");
    found->second.node->is_aliased = true;
    attach(found->second, YAML::NullAnchor, mark.line);
  }

  void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                const std::string& value) override {
    const Subtree scalar{start(Node::Kind::scalar, mark), 1 + value.size(), 0};
    scalar.node->text = value;
    attach(scalar, anchor, mark.line);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open_collection(Node::Kind::list, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open_collection(Node::Kind::map, mark, anchor);
  }
  void OnSequenceEnd() override { close_collection(); }
  void OnMapEnd() override { close_collection(); }

 private:
  struct Subtree {
    std::shared_ptr<Node> node;
    std::size_t weight;
    std::size_t depth;
  };
  struct Collection {
    Subtree tree;
    YAML::anchor_t anchor;
    NodePtr key = nullptr;  // still waiting for its value
    std::map<std::string, int> key_lines = {};
    NodePtr merged = nullptr;
  };

  std::shared_ptr<Node> make(Node::Kind kind, int line_from_zero) const {
    auto node = std::make_shared<Node>();
    node->kind = kind;
    node->source = source_;
    node->line = source_->empty() ? 0 : std::max(line_from_zero, 0) + 1;
    return node;
  }

  std::shared_ptr<Node> start(Node::Kind kind, const YAML::Mark& mark) const {
    if (root_) fail(mark.line, "a second YAML document starts here; a file holds only one");
    return make(kind, mark.line);
  }

  void check_depth(std::size_t depth, int line) const {
    if (depth > max_depth) fail(line, fmt::format("nested over the limit of {} levels", max_depth));
  }

  void open_collection(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    check_depth(open_.size() + 1, mark.line);
    open_.push_back({{start(kind, mark), 1, 1}, anchor});
  }

  void close_collection() {
    Collection closed = std::move(open_.back());
    open_.pop_back();
    if (closed.merged) {
      for (const NodePtr& base : one_or_many(closed.merged, "'<<'")) {
        for (const Node::Entry& entry : base->as_map("'<<'")) {
          if (closed.key_lines.emplace(lower_cased(entry.key->text), 0).second) {
            closed.tree.node->entries.push_back(entry);
          }
        }
      }
    }
    attach(closed.tree, closed.anchor, closed.tree.node->line - 1);
  }

  void attach(const Subtree& child, YAML::anchor_t anchor, int line) {
    if (anchor != YAML::NullAnchor) anchors_.insert_or_assign(anchor, child);
    if (open_.empty()) {
      root_ = child.node;
      return;
    }
    check_depth(open_.size() + child.depth, line);
    Collection& parent = open_.back();
    parent.tree.depth = std::max(parent.tree.depth, child.depth + 1);
    parent.tree.weight += child.weight;
    if (parent.tree.weight > max_weight) fail(line, "aliases expand past the limit of 4 MiB");

    if (parent.tree.node->kind == Node::Kind::list) {
      parent.tree.node->items.push_back(child.node);
    } else if (!parent.key) {
      const std::string& name = child.node->as_text("a key");
      const auto [earlier, is_new] = parent.key_lines.emplace(lower_cased(name), line + 1);
      if (!is_new) {
        fail(line, fmt::format("{} is given twice, on lines {} and {}", in_quotes(name),
                               earlier->second, line + 1));
      }
      parent.key = child.node;
    } else if (const NodePtr key = std::exchange(parent.key, nullptr); key->text == "<<") {
      parent.merged = child.node;
    } else {
      parent.tree.node->entries.push_back({key, child.node});
    }
  }

  std::shared_ptr<const std::string> source_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, Subtree> anchors_;
  NodePtr root_;
  NodePtr valueless_;  // the first key without a value, or the place of a missing item
};

// yaml-cpp reads a whole line of brackets into memory before it reports the first.
void refuse_bracket_pile(const std::string& text, const TreeBuilder& builder) {
  constexpr int most_open = 1000;
  int line = 0;
  int open = 0;
  for (const char letter : text) {
    if (letter == '\n') ++line;
    if (letter == '\n' || letter == ']' || letter == '}') open = letter == '\n' ? 0 : open - 1;
    if ((letter == '[' || letter == '{') && ++open > most_open) {
      builder.fail(line, fmt::format("nested over the limit of {} levels", max_depth));
    }
  }
}

// yaml-cpp knows LF and CRLF, but not the lone CR that YAML also allows.
std::string with_lone_cr_as_lf(std::string text) {
  if (text.find('\n') == std::string::npos) std::replace(text.begin(), text.end(), '\r', '\n');
  return text;
}

}  // namespace

NodePtr parse_yaml(const std::string& text, const std::string& source) {
  TreeBuilder builder(source);
  const std::string lines = with_lone_cr_as_lf(text);
  if (const auto slip = find_typing_slip(lines)) builder.fail(slip->line - 1, slip->cause);
  refuse_bracket_pile(lines, builder);
  std::istringstream stream(lines);
  try {
    YAML::Parser parser(stream);
    // On a stray ',' yaml-cpp reports empty documents for ever.
    for (int documents = 1; parser.HandleNextDocument(builder); ++documents) {
      if (documents > 8) builder.fail(0, "not valid YAML: text outside any 'key: value'");
    }
  } catch (const YAML::Exception& error) {
    builder.fail(error.mark.line, "not valid YAML: " + printable(error.msg) +
                                      (error.msg == YAML::ErrorMsg::MAP_VALUE
                                           ? "; check the indentation, and that the line above is "
                                             "'key: value' or starts with #"
                                           : ""));
  }
  return builder.finished_root();
}

NodePtr read_yaml_file(const std::filesystem::path& path) {
  const File file = File::open_to_read(path);
  return parse_yaml(file.read_all(max_file_bytes), file.name());
}

}  // namespace histofw
