#include "engine/read/scope.h"

#include "engine/values/refusal.h"

namespace stemdb::engine {
namespace {

// A checksum cannot be renamed, so it goes on being made of a channel's first name: its alias.
std::string alias_key(const std::string& channel) { return "scope-alias/" + channel; }

std::string alias_in(const storage::Properties& stored, const std::string& channel) {
  const auto found = stored.find(alias_key(channel));
  return found == stored.end() ? channel : found->second;
}

}  // namespace

Confinement Confinement::within(const Confinement& outer, const Scope& added,
                                const storage::Catalog& catalog) {
  // An unset variable must not open the whole store.
  if (added.empty()) refuse("a scope needs a label");
  Confinement narrowed;
  narrowed.labels_ = outer.under(catalog).labels_;
  for (const auto& [name, label] : added) {
    const Channel& channel = catalog.schema.channel(name);
    if (!channel.has_labels())
      refuse("a scope is a label of a symbol or set, but '{}' is a {}", name,
             name_of(channel.kind));
    if (label.empty()) refuse("the scope's label of '{}' is empty", name);
    channel.check(label);
    if (narrowed.labels_.emplace(name, label).first->second != label)
      refuse("the handle is already scoped to another label of '{}'", name);
  }
  for (const auto& [name, label] : narrowed.labels_) {
    narrowed.filters_.push_back({name, LabelTerm{{label}}});
    narrowed.serials_[name] = catalog.serial_of(catalog.schema.channel(name));
  }
  narrowed.alterations_ = catalog.alterations;
  return narrowed;
}

Confinement Confinement::under(const storage::Catalog& catalog) const {
  if (is_under(catalog)) return *this;
  Scope renamed;
  for (const auto& [name, label] : labels_) {
    const Channel* channel = catalog.with_serial(serials_.at(name));
    if (channel == nullptr || !channel->has_labels())
      refuse("the handle is scoped by '{}', which has since been {}", name,
             channel == nullptr ? "dropped" : "changed to a kind without labels");
    renamed[channel->name] = label;
  }
  return within({}, renamed, catalog);
}

std::string Confinement::prefix_in(const storage::Properties& stored) const {
  if (is_whole()) return {};
  Scope by_alias;
  for (const auto& [name, label] : labels_) by_alias[alias_in(stored, name)] = label;
  std::string all;
  for (const auto& [alias, label] : by_alias)
    all += fmt::format("{}={}:{}", alias, label.size(), label);
  // A checksum, since a label in a property's key would outlive its erasure.
  return fmt::format("scope-{:016x}/", storage::checksum(storage::bytes_of(all)));
}

storage::Properties Confinement::own_of(const storage::Properties& stored) const {
  const std::string prefix = prefix_in(stored);
  storage::Properties own;
  for (const auto& [key, value] : stored) {
    if (key.starts_with(prefix)) own.emplace(key.substr(prefix.size()), value);
  }
  return own;
}

void Confinement::rename_in(storage::Properties& stored,
                            const std::map<std::string, std::string>& names) {
  const auto first = stored.lower_bound("scope-");
  if (first == stored.end() || !first->first.starts_with("scope-")) return;
  const storage::Properties before = stored;
  // Whatever takes a name that is now free needs an alias that no scope has used.
  const std::uint64_t fresh = storage::checksum(storage::encode_properties(before));
  for (const auto& [from, to] : names)
    stored[alias_key(from)] = fmt::format("_{:x}{}", fresh, from);
  for (const auto& [from, to] : names) {
    if (!to.empty()) stored[alias_key(to)] = alias_in(before, from);
  }
}

}  // namespace stemdb::engine
