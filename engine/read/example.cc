#include "engine/read/example.h"

#include <algorithm>
#include <map>

#include "engine/read/comparison.h"
#include "engine/values/decoder.h"
#include "engine/values/refusal.h"
#include "query/plan/plan.h"
#include "query/select/row_cursor.h"
#include "query/source/calendar.h"
#include "query/source/globe.h"
#include "query/source/label_source.h"

namespace stemdb::engine {
namespace {

constexpr std::size_t max_example_steps = 32;
constexpr std::size_t max_example_events = 2048;

/// The example's events in time order, evenly thinned if they are many.
storage::Rows read_example(const query::Source& source, const Sequence& sequence, const Cue& cue,
                           query::SequenceQuestion::Example& example) {
  Selection selection{sequence.like_span.value_or(Interval{})};
  std::optional<query::LabelSource> by;
  if (sequence.by) {
    by.emplace(source, *sequence.by, "a sequence is by");
    sequence.actor ? selection.where.is(*sequence.by, *sequence.actor)
                   : selection.where.has(*sequence.by);
    for (const Term& filter : cue.filters) {
      if (!sequence.actor && filter.channel == *sequence.by)
        selection.where.filters.push_back(filter);
    }
  } else if (sequence.actor) {
    refuse("an actor is a label of the channel that a sequence is by, and none is given");
  }
  storage::Rows kept{source.catalog.layout.size()};
  std::vector<storage::LabelCode> shared;  // The labels that every event so far has.
  std::size_t seen = 0;
  std::size_t stride = 1;
  query::scan_rows(source, selection, [&](const storage::Rows& rows) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (rows.times[row] < example.span.from) continue;
      if (by) {
        const auto own = rows.columns[by->column()].values<storage::LabelCode>(row);
        if (seen == 0) shared.assign(own.begin(), own.end());
        std::erase_if(shared, [&](auto code) { return std::ranges::count(own, code) == 0; });
      }
      if (seen++ % stride == 0) kept.append(rows, storage::RowRange{row, row + 1});
      if (kept.size() < max_example_events) continue;
      const storage::Rows all = std::exchange(kept, storage::Rows{kept.columns.size()});
      for (std::size_t i = 0; i < all.size(); i += 2) kept.append(all, storage::RowRange{i, i + 1});
      stride *= 2;
    }
  });
  if (kept.empty())
    throw Error(ErrorCode::not_found,
                fmt::format("no event{} starts in the example's span",
                            sequence.actor ? " of '" + *sequence.actor + "'" : ""));
  if (!by) return kept;
  if (sequence.actor)
    std::erase_if(shared, [&](auto code) { return by->text(code) != *sequence.actor; });
  if (shared.size() != 1)
    refuse("the example's span has several labels of '{}'; name one as the actor",
           sequence.by.value_or(""));
  example.actor = shared[0];
  return kept;
}

/// An event's part in one step.
struct Member {
  std::size_t event;
  double weight;
};
using Piece = std::vector<Member>;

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
        double value = std::get<BoxTerm>(*pattern).parts[part].value_or(Range{}).low;
        if (const double period = channel->period_of(part); period != 0)
          value += period * std::round((range.low / 2 + range.high / 2 - value) / period);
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

/// The geo channels that the example has. Beside a route, a ship's type or speed would outvote it.
std::vector<std::string> places_in(const query::Source& source, const storage::Rows& rows,
                                   const std::vector<std::string>& without) {
  std::vector<std::string> names;
  for (const Channel& channel : source.catalog.schema.channels) {
    if (channel.value_type() == ValueType::place &&
        std::ranges::count(without, channel.name) == 0 &&
        rows.columns[source.catalog.column_of(channel)].count_present(rows.all()) != 0)
      names.push_back(channel.name);
  }
  return names;
}

bool is_position(const Schema& schema, const std::string& name) {
  const Channel* channel = schema.find_channel(name);
  return channel != nullptr && channel->has_scale() && channel->numbers_per_value() > 1;
}

bool compares_positions(const Schema& schema, std::span<const Cue> cues) {
  const auto is_on_position = [&](const Term& term) {
    const Field* field = schema.find_field(term.channel);
    return std::ranges::any_of(field != nullptr ? field->channels : std::vector{term.channel},
                               [&](const std::string& name) { return is_position(schema, name); });
  };
  return std::ranges::any_of(
      cues, [&](const Cue& cue) { return std::ranges::any_of(cue.terms, is_on_position); });
}

}  // namespace

void take_example(const query::Source& source, const Sequence& sequence,
                  query::SequenceQuestion& question) {
  const Schema& schema = source.catalog.schema;
  query::SequenceQuestion::Example example{
      .span = query::Span::of(sequence.like_span.value_or(Interval{}))};
  const storage::Rows rows = read_example(source, sequence, question.cue, example);

  question.example = example;

  Likeness likeness = sequence.likeness;
  for (const Term& term : question.cue.terms) likeness.without.push_back(term.channel);
  const auto names = [](const std::vector<std::string>& list) {
    return std::ranges::count(list, "time_of_day") != 0;
  };
  const bool may_go_by_clock = !names(likeness.without);
  likeness.without.insert(likeness.without.end(),
                          {"time", "time_of_day", sequence.by.value_or("time")});
  if (likeness.only.empty() && !sequence.per)
    likeness.only = places_in(source, rows, likeness.without);
  const Comparison comparison{source, likeness, rows.ids[rows.size() / 2]};
  Decoder decoder{source};
  std::vector<Cue> cues;
  for (std::size_t row = 0; row < rows.size(); ++row)
    cues.push_back(comparison.cue_for(decoder.event(rows, row)));

  constexpr CalendarPeriod day{std::chrono::days{1}};
  const bool is_route = compares_positions(schema, cues);
  if (!question.per && !is_route) {
    const query::Span whole = query::Calendar{source.zone, day}.period_at(rows.times[0]);
    if (whole.from == example.span.from && whole.to == example.span.to) question.per = day;
  }
  const bool by_clock = may_go_by_clock && (question.per == day || names(likeness.only));
  query::LocalClock clock{source.zone};
  for (const Piece& piece : cut_into_pieces(source, rows, cues)) {
    Cue step = step_for(schema, piece, cues);
    if (by_clock) {
      const std::int64_t from = rows.times[piece.front().event];
      const std::int64_t to =
          std::min(rows.last_moment(piece.back().event), from + query::micros_per_day * 11 / 12);
      step.time_of_day(Duration{clock.time_of_day(from)}, Duration{clock.time_of_day(to)});
    }
    if (!step.terms.empty()) question.steps.push_back(std::move(step));
  }
  if (question.steps.empty()) refuse("the example's events have nothing to compare");
  scale_places(source, question.cue, question.steps);

  if (sequence.gap || question.per) return;
  const storage::Extent extent = rows.extent(rows.all());
  question.slot =
      std::max<std::int64_t>((extent.max_end - extent.min_time) * (is_route ? 3 : 2) / 2, 1);
}

}  // namespace stemdb::engine
