// Checks a cue against a schema, and makes a matcher for each of its terms.
#include <algorithm>
#include <limits>

#include "query/kinds/kind.h"
#include "query/plan/plan.h"
#include "query/source/label_source.h"
#include "stemdb/limits.h"

namespace stemdb::query {
namespace {

// Under this scale any distance at all fails a vigilance of 1.
constexpr std::array filter_scale{std::numeric_limits<double>::min() * 0x1p-52};
constexpr double max_weight = 1e12;

using Peers = std::function<std::shared_ptr<const Population>()>;

// For `time`, an empty `scale` stands for the schema's, which seconds would round.
MatcherPtr matcher_for(const Source& source, const Term& term, std::span<const double> scale,
                       bool automatic = false, const Peers& peers = {}, std::size_t context = 0) {
  const Schema& schema = source.catalog.schema;
  const bool any = std::holds_alternative<PresenceTerm>(term.pattern);
  if (term.channel == "time") {
    return match_time(
        any ? Interval{} : pattern_of<Interval>(term, "an instant or an interval"),
        scale.empty() ? static_cast<double>(schema.time_scale.count()) : scale[0] * 1e6);
  }
  if (term.channel == "time_of_day") {
    return match_clock(any ? ClockTerm{{}, Duration{micros_per_day - 1}}
                           : pattern_of<ClockTerm>(term, "a clock time or a span of them"));
  }
  if (term.channel == "_weekday") {
    if (source.zone.is_simulated()) refuse("simulated time has no weekdays");
    return match_weekday(term);
  }
  if (term.channel == "_duration") return match_duration(term);
  if (term.channel == "_id") return match_id(term);
  if (const Field* field = schema.find_field(term.channel)) {
    const std::size_t column = source.catalog.column_of(*field);
    return any ? match_presence(source, column) : match_nodes(source, column, term);
  }
  const Channel& channel = schema.channel(term.channel);
  const Target target{source, channel, source.catalog.column_of(channel), scale, automatic,
                      peers,  context};
  return any ? match_presence(source, target.column) : rules_of(channel).match(target, term);
}

std::size_t summing_place(const Schema& schema, std::string_view name) {
  const std::size_t place = std::ranges::find(built_in_names, name) - built_in_names.begin();
  if (place < built_in_names.size()) return place;
  if (const Field* field = schema.find_field(name)) {
    return place + schema.channels.size() + (field - schema.fields.data());
  }
  return place + (&schema.channel(name) - schema.channels.data());
}

template <class Settings>
void expect_cued(const Schema& schema, const Cue& cue, const Settings& settings, const char* what) {
  for (const auto& setting : settings) {
    const std::string& name = setting.first;
    summing_place(schema, name);
    if (std::none_of(cue.terms.begin(), cue.terms.end(),
                     [&](const Term& term) { return term.channel == name; })) {
      refuse("a {} is set for '{}', which the cue does not score", what, name);
    }
  }
}

void expect_context(const Cue& cue) {
  if (cue.context_events > limits::context)
    refuse("the context must be from 0 to {} events, not {}", limits::context, cue.context_events);
  if (cue.context_events != 0 && std::ranges::none_of(cue.terms, is_words))
    refuse("a context is set, but the cue scores no words");
}

void add_filters(const Source& source, std::span<const Term> filters, std::vector<Criterion>& out) {
  for (const Term& term : filters) {
    if (is_latest(term)) continue;
    MatcherPtr matcher = matcher_for(source, term, filter_scale);
    out.push_back(
        {.channel = term.channel,
         .matcher = term.negated ? match_opposite(std::move(matcher)) : std::move(matcher),
         .negated = term.negated});
  }
}

// The terms of `latest` make one criterion, which chooses among the rows that pass the others.
std::vector<Criterion> filters_of(const Source& source, const Cue& cue) {
  std::vector<Criterion> criteria;
  add_filters(source, source.scope, criteria);
  for (Criterion& criterion : criteria) criterion.is_implied = true;
  add_filters(source, cue.filters, criteria);
  std::vector<std::size_t> columns;
  for (const Term& term : cue.filters) {
    if (!is_latest(term)) continue;
    if (term.negated) refuse("the filter 'latest' cannot be negated");
    if (is_store_channel(source, term.channel)) continue;  // All these rows share it.
    columns.push_back(LabelSource{source, term.channel, "the latest events are those of"}.column());
  }
  if (!has_latest(cue)) return criteria;
  criteria.push_back(
      {"_latest", match_latest(source, columns, population_of(source, {source, criteria}))});
  return criteria;
}

Criterion scored(const Source& source, const Cue& cue, const Term& term, const Peers& peers) {
  if (is_latest(term)) refuse("'latest' is a filter, and cannot be scored");
  if (term.negated) refuse_term(term.channel, "is negated, which only a filter can be");
  const auto setting = [&](const auto& settings, double otherwise, const char* what, double most) {
    const auto found = settings.find(term.channel);
    const double value = found == settings.end() ? otherwise : found->second;
    if (!(value >= 0 && value <= most)) {
      refuse("the {} of '{}' must be from 0 to {:g}, not {}", what, term.channel, most, value);
    }
    return value;
  };
  const auto stated = cue.scales.find(term.channel);
  const bool is_stated = stated != cue.scales.end();
  if (is_stated) expect_scale(source.catalog.schema, term.channel, stated->second);
  Scale scale = is_stated ? Scale{stated->second} : scale_of(source, term.channel);
  MatcherPtr matcher =
      is_stated || term.channel != "time"
          ? matcher_for(source, term, scale.parts, scale.automatic, peers, cue.context_events)
          : matcher_for(source, term, {});
  if (std::holds_alternative<PresenceTerm>(term.pattern)) scale = {};
  return {term.channel, std::move(matcher), setting(cue.weights, 1, "weight", max_weight),
          setting(cue.vigilances, 0, "vigilance", 1), std::move(scale)};
}

}  // namespace

std::vector<Criterion> criteria_of(const Source& source, const Cue& cue,
                                   std::span<const Term> outer) {
  const Schema& schema = source.catalog.schema;
  expect_cued(schema, cue, cue.weights, "weight");
  expect_cued(schema, cue, cue.vigilances, "vigilance");
  expect_cued(schema, cue, cue.scales, "scale");
  expect_context(cue);

  std::vector<std::pair<std::size_t, const Term*>> ordered;
  ordered.reserve(cue.terms.size());
  for (const Term& term : cue.terms)
    ordered.emplace_back(summing_place(schema, term.channel), &term);
  std::sort(ordered.begin(), ordered.end());

  std::vector<Criterion> filters = filters_of(source, cue);
  std::shared_ptr<const Population> population;
  const auto peers = [&] {
    if (population) return population;
    std::vector<Criterion> all = filters;
    add_filters(source, outer, all);
    return population =
               std::make_shared<Population>(population_of(source, {source, std::move(all)}));
  };
  std::vector<Criterion> criteria;
  criteria.reserve(cue.terms.size() + filters.size());
  for (const auto& [place, term] : ordered) {
    if (!criteria.empty() && criteria.back().channel == term->channel) {
      refuse("the cue has two terms for '{}'", term->channel);
    }
    criteria.push_back(scored(source, cue, *term, std::cref(peers)));
  }
  std::ranges::move(filters, std::back_inserter(criteria));
  return criteria;
}

}  // namespace stemdb::query
