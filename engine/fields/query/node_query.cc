// Resolves a cue's terms level by level, and scores nodes with them.
#include "engine/fields/query/node_query.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/values/refusal.h"
#include "query/plan/plan.h"

namespace stemdb::engine::fields {
namespace {

const Term* term_on(const Cue& cue, std::string_view channel) {
  const auto found = std::ranges::find(cue.terms, channel, &Term::channel);
  return found == cue.terms.end() ? nullptr : &*found;
}

template <class Settings, class Value>
Value setting_or(const Settings& settings, const std::string& channel, Value otherwise) {
  const auto found = settings.find(channel);
  return found == settings.end() ? otherwise : found->second;
}

std::vector<double> scales_for(const Slot& slot, const Cue& cue) {
  std::vector<double> scales = setting_or(cue.scales, slot.name, std::vector<double>{});
  if (scales.empty()) return slot.scales;
  if (slot.source == Source::time) scales[0] *= Duration::period::den;
  scales.resize(slot.parts(), double{scales[0]});
  return scales;
}

// As Match::scale has it.
std::vector<double> shown_scale(const NodeTerm& term) {
  if (term.weight != 0 && std::holds_alternative<GeoTerm>(term.pattern)) return {term.scales[0]};
  if (term.weight == 0 || !std::holds_alternative<BoxTerm>(term.pattern)) return {};
  if (term.slot->source == Source::time) return {term.scales[0] / Duration::period::den};
  if (term.slot->source != Source::numbers) return {};
  const bool shared = std::ranges::count(term.scales, term.scales[0]) == std::ssize(term.scales);
  return shared ? std::vector{term.scales[0]} : term.scales;
}

// A term must want something, so for no nodes it wants one that cannot exist.
Term naming(const FieldReader& field, const std::vector<NodeId>& nodes) {
  LabelTerm labels;
  for (const NodeId node : nodes) labels.wanted.push_back(std::to_string(node));
  if (nodes.empty()) labels.wanted.push_back(std::to_string(no_node));
  return {field.layout().name, std::move(labels)};
}

}  // namespace

NodeQuery::NodeQuery(const FieldReader& field, const Cue& cue)
    : field_(field), min_score_(cue.min_score) {
  if (cue.distinct_channel || cue.min_gap)
    refuse("distinct and apart are for events, not for nodes");
  Cue own = cue;
  for (const Slot& slot : field.layout().slots) {
    const Cue below = take_terms(own, [&](std::string_view channel) {
      return channel != slot.name && &slot_for(std::string{channel}) == &slot;
    });
    if (!below.terms.empty()) add_activation(own, FieldReader{field.view(), slot.name}, below);
  }
  static_cast<void>(query::Plan{field.view()->source(), own});  // Refuses what events would.
  for (const Slot& slot : field.layout().slots) {
    if (const Term* term = term_on(own, slot.name))
      add_term(slot, pattern_for(field, slot, *term), own);
  }
  for (const Term& filter : cue.filters) add_filter(filter);
}

const Slot& NodeQuery::slot_for(const std::string& channel) const {
  const Schema& schema = field_.view()->schema();
  const Field& field = *schema.find_field(field_.layout().name);
  const Slot* slot = field_.layout().find(route_to(schema, field, channel));
  if (slot == nullptr) {
    refuse("field '{}' does not learn from '{}'; its channels are {}", field.name, channel,
           fmt::join(field.channels, ", "));
  }
  return *slot;
}

void NodeQuery::add_term(const Slot& slot, NodeTerm::Pattern pattern, const Cue& cue) {
  terms_.push_back(
      {&slot, std::move(pattern), scales_for(slot, cue),
       setting_or(cue.weights, slot.name, slot.weight), setting_or(cue.vigilances, slot.name, 0.0),
       slot.source == Source::place || (slot.auto_scale && !cue.scales.contains(slot.name))});
  total_weight_ += terms_.back().weight;
}

void NodeQuery::add_filter(const Term& filter) {
  const Slot& slot = slot_for(filter.channel);
  if (slot.name != filter.channel) {
    const FieldReader lower(field_.view(), slot.name);
    Term nodes = naming(
        lower, NodeQuery{lower, Cue{.filters = {{filter.channel, filter.pattern}}}}.activate());
    nodes.negated = filter.negated;
    return add_filter(nodes);
  }
  terms_.push_back(
      {&slot, pattern_for(field_, slot, filter), slot.scales, 0, 1, false, filter.negated});
}

std::optional<double> NodeQuery::score(const NodeRecord& node) const {
  double sum = 0;
  for (const NodeTerm& term : terms_) {
    const Response response = respond(term, node);
    if (response.fit < term.vigilance) return std::nullopt;
    sum += term.weight * response.choice;
  }
  const double result = total_weight_ > 0 ? sum / total_weight_ : 1;
  return result > 0 && result >= min_score_ ? std::optional{result} : std::nullopt;
}

std::vector<Match> NodeQuery::matches(const NodeRecord& node) const {
  std::vector<Match> all;
  all.reserve(terms_.size());
  for (const NodeTerm& term : terms_) {
    const Response response = respond(term, node);
    all.push_back({term.slot->name, term.weight > 0 ? response.choice : response.fit, term.weight,
                   term.vigilance, has_seen(node, *term.slot), shown_scale(term),
                   term.fades && term.slot->auto_scale, term.negated});
  }
  return all;
}

std::vector<NodeId> NodeQuery::activate() const {
  std::vector<NodeId> holders;
  std::vector<NodeId> winners;
  double best = 0;
  search_nodes(field_, search(), [&](NodeId id, const NodeRecord& node) {
    const auto found = score(node);
    if (found && *found >= best) {
      if (*found > best) winners.clear();
      best = *found;
      winners.push_back(id);
    }
    // A node as wide as its scale scores 0, even for a cue inside it.
    const auto meets = [&node](const NodeTerm& term) { return respond(term, node).fit == 1; };
    if ((found || min_score_ == 0) && std::ranges::all_of(terms_, meets)) holders.push_back(id);
    return best;
  });
  std::ranges::sort(holders);
  std::ranges::sort(winners);
  std::vector<NodeId> active;
  std::ranges::set_union(holders, winners, std::back_inserter(active));
  return active;
}

void add_activation(Cue& cue, const FieldReader& field, const Cue& below) {
  const std::string& name = field.layout().name;
  if (term_on(cue, name) != nullptr) {
    refuse(
        "the cue names both '{}' and '{}', from which that field learns; make one "
        "of them a filter",
        name, below.terms.front().channel);
  }
  cue.add(naming(field, NodeQuery{field, below}.activate()));
  if (std::ranges::any_of(below.vigilances, [](const auto& entry) { return entry.second > 0; })) {
    cue.vigilances.emplace(name, 1);
  }
}

}  // namespace stemdb::engine::fields
