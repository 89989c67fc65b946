#include "engine/read/scope.h"

#include "engine/values/refusal.h"

namespace stemdb::engine {

Confinement Confinement::within(const Confinement& outer, const Scope& added,
                                const Schema& schema) {
  // An unset variable must not open the whole store.
  if (added.empty()) refuse("a scope needs a label");
  Confinement narrowed;
  narrowed.labels_ = outer.labels_;
  for (const auto& [name, label] : added) {
    const Channel& channel = schema.channel(name);
    if (!channel.has_labels())
      refuse("a scope is a label of a symbol or set, but '{}' is a {}", name,
             name_of(channel.kind));
    if (label.empty()) refuse("the scope's label of '{}' is empty", name);
    channel.check(label);
    if (narrowed.labels_.emplace(name, label).first->second != label)
      refuse("the handle is already scoped to another label of '{}'", name);
  }
  std::string all;
  for (const auto& [name, label] : narrowed.labels_) {
    narrowed.filters_.push_back({name, LabelTerm{{label}}});
    all += fmt::format("{}={}:{}", name, label.size(), label);
  }
  // A checksum, since a label in a property's key would outlive its erasure.
  narrowed.prefix_ = fmt::format("scope-{:016x}/", storage::checksum(storage::bytes_of(all)));
  return narrowed;
}

storage::Properties Confinement::own_of(const storage::Properties& stored) const {
  storage::Properties own;
  for (const auto& [key, value] : stored) {
    if (key.starts_with(prefix_)) own.emplace(key.substr(prefix_.size()), value);
  }
  return own;
}

}  // namespace stemdb::engine
