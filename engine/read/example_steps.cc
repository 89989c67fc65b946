#include "engine/read/example_steps.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "query/plan/plan.h"
#include "query/source/circle.h"
#include "query/source/globe.h"

namespace stemdb::engine {
namespace {

constexpr std::size_t max_example_steps = 32;

/// The term of one channel for a piece, from its members' own, with their weights.
Term::Pattern merged(const std::vector<std::pair<const Term::Pattern*, double>>& patterns,
                     const Channel* channel) {
  Term::Pattern result =
      *std::ranges::max(patterns, {}, [](const auto& each) { return each.second; }).first;
  if (auto* labels = std::get_if<LabelTerm>(&result)) {
    std::map<Labels, double> weights;
    for (const auto& [pattern, weight] : patterns)
      weights[std::get<LabelTerm>(*pattern).wanted] += weight;
    labels->wanted =
        std::ranges::max_element(weights, {}, [](const auto& each) { return each.second; })->first;
  } else if (auto* box = std::get_if<BoxTerm>(&result); box != nullptr && channel->has_scale()) {
    for (const auto& [pattern, weight] : patterns) {
      for (std::size_t part = 0; part < box->parts.size(); ++part) {
        const Range range = box->parts[part].value_or(Range{});
        const double value =
            query::turned_towards(std::get<BoxTerm>(*pattern).parts[part].value_or(Range{}).low,
                                  std::midpoint(range.low, range.high), channel->period_of(part));
        box->parts[part] = Range{std::min(range.low, value), std::max(range.high, value)};
      }
    }
  } else if (auto* circle = std::get_if<GeoTerm>(&result)) {
    circle->centre = std::get<GeoTerm>(*patterns[patterns.size() / 2].first).centre;
    for (const auto& [pattern, weight] : patterns)
      circle->radius =
          std::max(circle->radius,
                   query::metres_between(std::get<GeoTerm>(*pattern).centre, circle->centre));
  }
  return result;
}

}  // namespace

// Half of the way through an example is measured by time, and half by how much each event differs
// from the one before, so that both a long stay and a short journey get their steps.
std::vector<Piece> cut_into_pieces(const query::Source& source, const storage::Rows& rows,
                                   std::span<const Cue> cues) {
  const std::size_t count = rows.size();
  std::vector<Piece> pieces(std::min(count, max_example_steps));
  if (pieces.size() == count) {
    for (std::size_t i = 0; i < count; ++i) pieces[i] = {{i, 1}};
    return pieces;
  }
  query::Workspace space{source};
  std::vector<double> changes(count + 1);  // Up to each event, and to the end of the last.
  for (std::size_t i = 1; i <= count; ++i) {
    const double score =
        i == count ? 1 : query::Plan{source, cues[i - 1]}.score(rows, i, space).value_or(0);
    changes[i] = changes[i - 1] + (1 - score) + 1e-9;
  }
  const auto elapsed = [&](std::size_t i) {
    return static_cast<double>((i == count ? rows.last_moment(i - 1) : rows.times[i]) -
                               rows.times[0]);
  };
  const auto steps = static_cast<double>(pieces.size());
  const auto progress = [&](std::size_t i) {
    const double change = changes[i] / changes[count];
    return steps * (elapsed(count) == 0 ? change : (change + elapsed(i) / elapsed(count)) / 2);
  };
  for (std::size_t i = 0; i < count; ++i) {
    const double from = progress(i);
    const double to = progress(i + 1);
    for (double piece = std::min(std::floor(from), steps - 1); piece < steps && piece <= to;
         ++piece)
      pieces[static_cast<std::size_t>(piece)].push_back(
          {i, std::min(to, piece + 1) - std::max(from, piece)});
  }
  return pieces;
}

Cue step_for(const Schema& schema, const Piece& piece, std::span<const Cue> cues) {
  std::map<std::string, std::vector<std::pair<const Term::Pattern*, double>>> by_channel;
  for (const auto& [event, weight] : piece) {
    for (const Term& term : cues[event].terms)
      by_channel[term.channel].emplace_back(&term.pattern, weight);
  }
  Cue step;
  for (const auto& [name, patterns] : by_channel)
    step.add({name, merged(patterns, schema.find_channel(name))});
  return step;
}

// Another track's fixes fall between this one's, so a place must match by half a step away.
void scale_places(const query::Source& source, const Cue& cue, std::vector<Cue>& steps) {
  for (const Channel& channel : source.catalog.schema.channels) {
    if (channel.value_type() != ValueType::place || !channel.scale.empty() ||
        cue.scales.contains(channel.name))
      continue;
    std::vector<std::pair<Cue*, GeoPoint>> route;
    double length = 0;
    for (Cue& step : steps) {
      const auto term = std::ranges::find(step.terms, channel.name, &Term::channel);
      if (term == step.terms.end()) continue;
      const GeoPoint centre = std::get<GeoTerm>(term->pattern).centre;
      if (!route.empty()) length += query::metres_between(route.back().second, centre);
      route.emplace_back(&step, centre);
    }
    for (const auto& [step, centre] : route) {
      if (length >= 1) step->scale(channel.name, {length / static_cast<double>(route.size() - 1)});
    }
  }
}

}  // namespace stemdb::engine
