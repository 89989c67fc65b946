#include "stemdb/reader.h"

#include <algorithm>
#include <iterator>

#include "engine/read/answers.h"
#include "engine/read/comparison.h"
#include "engine/read/cursor.h"
#include "engine/values/refusal.h"
#include "query/count/count.h"

namespace stemdb {
namespace {

Event event_at(const query::Source& source, storage::RowAddress address) {
  storage::Rows rows{source.catalog.layout.size()};
  storage::Block{source.records.get(address.block)}.decode(source.catalog.layout,
                                                           {address.row, address.row + 1}, rows);
  return engine::Decoder{source}.event(rows, 0);
}

}  // namespace

Schema Reader::schema() const { return view()->schema(); }
Scope Reader::scope() const { return view()->scope().labels(); }

std::uint64_t Reader::size() const { return engine::size_of(view()->source()); }

std::uint64_t engine::size_of(const query::Source& source) {
  return source.scope.empty() ? source.table.extent().rows
                              : query::population_of(source, {source, Cue{}}).size;
}

Info Reader::info() const { return engine::info_of(*view()); }

std::optional<Event> Reader::get(EventId id) const {
  const auto seen = view();
  const auto address = seen->find(id);
  return address ? std::optional{event_at(seen->source(), *address)} : std::nullopt;
}

std::vector<Hit> Reader::recall(const Cue& cue) const {
  return engine::recall(view()->source(), cue);
}

std::vector<EventId> Reader::recall_ids(const Cue& cue) const {
  return engine::recall_ids(view()->source(), cue);
}

std::vector<std::vector<Hit>> Reader::recall_each(std::span<const Cue> cues) const {
  return engine::recall_each(view()->source(), cues);
}

Explanation Reader::explain(const Cue& cue, EventId id) const {
  const auto seen = view();
  return engine::explain(seen->source(), cue, seen->address_of(id));
}

Cue Reader::like(EventId id, const Likeness& likeness, std::optional<Duration> within) const {
  const auto seen = view();
  const Event event = event_at(seen->source(), seen->address_of(id));
  Cue cue = engine::Comparison{seen->source(), likeness, id}.cue_for(event);
  if (!within) return cue;
  const Duration reach{query::checked_gap(*within, "the time that hits lie within")};
  return cue.without("time").where(
      Cue{}.during(event.time - reach, event.end.value_or(event.time) + reach));
}

std::vector<SequenceHit> Reader::recall_sequence(const Sequence& sequence, const Cue& cue) const {
  return engine::recall_sequence(view()->source(), sequence, cue);
}

std::vector<Group> Reader::count(const Counting& counting) const {
  return query::count({&view()->source(), 1}, counting);
}

Cursor Reader::select(const Selection& selection) const {
  return Cursor{std::make_unique<Cursor::Impl>(view(), selection)};
}

Cursor Reader::between(Time from, Time to, const Cue& where) const {
  return select({{from, to}, where});
}

std::vector<Event> Reader::around(EventId id, std::size_t before, std::size_t after,
                                  const Cue& where) const {
  const auto seen = view();
  Event centre = event_at(seen->source(), seen->address_of(id));
  const storage::Position position{storage::micros(centre.time), id};
  std::vector<Event> events =
      engine::events_after(seen->source(), {.where = where, .reverse = true}, position, before);
  std::ranges::reverse(events);
  events.push_back(std::move(centre));
  std::ranges::move(engine::events_after(seen->source(), {.where = where}, position, after),
                    std::back_inserter(events));
  const engine::ChannelChoice choice{seen->source(), where};
  for (Event& event : events) choice.apply(event);
  return events;
}

bool Reader::has_label(std::string_view channel, std::string_view label) const {
  const auto seen = view();
  const Channel& known = seen->schema().channel(channel);
  if (!known.has_labels()) {
    engine::refuse("'{}' is a {} channel, which has no labels", channel, name_of(known.kind));
  }
  if (!seen->scope().is_whole()) {
    const Cue cue = Cue{}.where(Cue{}.is(channel, std::string{label})).top(1);
    return !engine::recall_ids(seen->source(), cue).empty();
  }
  return seen->source().dictionary(seen->catalog().column_of(known)).find(label).has_value();
}

std::map<std::string, std::string> Reader::properties() const {
  const auto seen = view();
  return seen->scope().own_of(
      storage::read_properties(seen->source().records, seen->source().root.properties));
}

}  // namespace stemdb
