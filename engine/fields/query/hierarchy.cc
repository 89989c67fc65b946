// Finds the way down to a channel, and divides a cue among the levels.
#include <algorithm>
#include <set>
#include <utility>

#include "engine/fields/query/node_query.h"

namespace stemdb::engine::fields {
namespace {

// `tried` keeps the search linear where fields share inputs.
std::string_view search(const Schema& schema, const Field& field, std::string_view channel,
                        std::set<const Field*>& tried) {
  const auto own = std::ranges::find(field.channels, channel);
  if (own != field.channels.end()) return *own;
  for (const std::string& name : field.channels) {
    const Field* lower = schema.find_field(name);
    if (lower == nullptr || !tried.insert(lower).second) continue;
    if (!search(schema, *lower, channel, tried).empty()) return name;
  }
  return {};
}

template <class Settings>
void move_setting(Settings& from, Settings& to, const std::string& channel) {
  to.insert(from.extract(channel));
}

}  // namespace

std::string_view route_to(const Schema& schema, const Field& field, std::string_view channel) {
  std::set<const Field*> tried;
  return search(schema, field, channel, tried);
}

Cue take_terms(Cue& cue, const std::function<bool(std::string_view)>& wanted) {
  Cue taken;
  for (Term& term : std::exchange(cue.terms, {})) {
    (wanted(term.channel) ? taken : cue).terms.push_back(std::move(term));
  }
  for (const Term& term : taken.terms) {
    move_setting(cue.weights, taken.weights, term.channel);
    move_setting(cue.vigilances, taken.vigilances, term.channel);
    move_setting(cue.scales, taken.scales, term.channel);
  }
  return taken;
}

}  // namespace stemdb::engine::fields
