#include "experiment/added_keys.hpp"

#include "support/text.hpp"

namespace histofw {

void add_cpu_keys(Plugin& plugin) {
  if (plugin.needs_gpu()) return;
  add_keys(plugin, {threads_key()});
  if (is_source_name(plugin.path) && !is_python_name(plugin.path) &&
      !same_name(plugin.path.extension().string(), ".cu"))
    add_keys(plugin, {compiler_key()});
}

std::vector<Key> variable_keys(const Document& document, const Layer& overrides) {
  std::vector<const Layer*> layers = {&document.top.assignments, &overrides};
  for (const Block& block : document.cases) layers.push_back(&block.assignments);
  std::vector<Key> keys;
  for (const Layer* layer : layers) {
    for (const Assignment& one : *layer) {
      if (!is_in_family(one.name(), env_key_name) || same_name(one.name(), env_key_name)) continue;
      const Key key = one.key->blame([&] { return variable_key(one.name()); });
      const Key* known = find_key(keys, key.name());
      if (known && known->name() != key.name())
        one.key->fail("two variables may not differ in letter case alone");
      if (!known) keys.push_back(key);
    }
  }
  return keys;
}

void add_keys(Plugin& plugin, const std::vector<Key>& keys) {
  for (const Key& key : keys) {
    if (!find_key(plugin.keys, key.name())) plugin.keys.push_back(key);
  }
}

int pinned_threads(const Plugin& plugin, const Settings& params) {
  const Key* key = find_key(plugin.keys, threads_key_name);
  if (!key || !key->is_added() || !params.contains(threads_key_name)) return 0;
  return static_cast<int>(Parameters(params).integer(threads_key_name));
}

Settings variables_in(const Plugin& plugin, const Settings& params) {
  Settings variables;
  for (const Key& key : plugin.keys) {
    if (key.use == Key::Use::variable && params.contains(key.name()))
      variables[key.name().substr(key.name().find('.') + 1)] = params.at(key.name());
  }
  return variables;
}

}  // namespace histofw
