#include "engine/read/example.h"

#include <algorithm>

#include "engine/read/comparison.h"
#include "engine/read/example_steps.h"
#include "engine/values/decoder.h"
#include "engine/values/refusal.h"
#include "query/select/row_cursor.h"
#include "query/source/calendar.h"
#include "query/source/label_source.h"

namespace stemdb::engine {
namespace {

constexpr std::size_t max_example_events = 2048;

/// The example's events in time order, evenly thinned if they are many.
storage::Rows read_example(const query::Source& source, const Sequence& sequence, const Cue& cue,
                           std::optional<query::LabelSource>& by,
                           query::SequenceQuestion::Example& example) {
  Selection selection{sequence.like_span.value_or(Interval{})};
  if (by && sequence.actor) {
    selection.where.is(by->name(), *sequence.actor);
  } else if (by) {
    selection.where.has(by->name());
    for (const Term& filter : cue.filters) {
      if (filter.channel == by->name()) selection.where.filters.push_back(filter);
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
    refuse("the example's span has several labels of '{}'; name one as the actor", by->name());
  example.actor = shared[0];
  return kept;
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
  const storage::Rows rows = read_example(source, sequence, question.cue, question.by, example);
  question.example = example;

  Likeness likeness = sequence.likeness;
  for (const std::string& name : likeness.only) {
    const Channel* channel = schema.find_channel(name);
    if (channel != nullptr && channel->value_type() == ValueType::text)
      refuse("'{}' is text, which cannot be compared with a span's", name);
  }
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
