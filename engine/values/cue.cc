#include "stemdb/cue.h"

#include <algorithm>

#include "query/source/built_in.h"
#include "query/source/refusal.h"

namespace stemdb {

Cue Cue::like(const Event& event, const Schema& schema) {
  Cue cue;
  cue.during(event.time, event.end.value_or(event.time));
  for (const auto& [name, value] : event.values) {
    const Channel& channel = schema.channel(name);
    if (const auto* label = std::get_if<std::string>(&value)) {
      if (channel.value_type() != ValueType::text) cue.is(name, *label);
    } else if (const auto* labels = std::get_if<Labels>(&value)) {
      if (!labels->empty()) cue.add({name, LabelTerm{*labels}});
    } else if (const auto* number = std::get_if<double>(&value)) {
      cue.near(name, *number);
    } else if (const auto* point = std::get_if<Vector>(&value)) {
      const bool zero =
          std::all_of(point->begin(), point->end(), [](double part) { return part == 0; });
      if (channel.metric == Metric::distance || !zero) cue.near(name, *point);
    } else if (const auto* known = std::get_if<Bits>(&value)) {
      cue.bits(name, *known);
    } else {
      cue.near(name, std::get<GeoPoint>(value), 0);
    }
  }
  return cue;
}

Cue& Cue::add(Term term) {
  if (const auto* added = std::get_if<LabelTerm>(&term.pattern)) {
    for (Term& earlier : terms) {
      auto* labels = std::get_if<LabelTerm>(&earlier.pattern);
      if (labels == nullptr || earlier.channel != term.channel || earlier.negated || term.negated)
        continue;
      labels->wanted.insert(labels->wanted.end(), added->wanted.begin(), added->wanted.end());
      labels->unwanted.insert(labels->unwanted.end(), added->unwanted.begin(),
                              added->unwanted.end());
      return *this;
    }
  }
  terms.push_back(std::move(term));
  return *this;
}

Cue& Cue::is(std::string_view channel, std::string label) {
  return add({std::string{channel}, LabelTerm{{std::move(label)}, {}}});
}
Cue& Cue::is_not(std::string_view channel, std::string label) {
  return add({std::string{channel}, LabelTerm{{}, {std::move(label)}}});
}
Cue& Cue::in_node(std::string_view field, NodeId node) { return is(field, std::to_string(node)); }
Cue& Cue::has(std::string_view channel) { return add({std::string{channel}, PresenceTerm{}}); }
Cue& Cue::near(std::string_view channel, double number) { return within(channel, number, number); }

Cue& Cue::near(std::string_view channel, const Vector& point) {
  std::vector<std::optional<Range>> box;
  box.reserve(point.size());
  for (const double part : point) box.emplace_back(Range{part, part});
  return inside(channel, std::move(box));
}

Cue& Cue::near(std::string_view channel, std::initializer_list<double> point) {
  return near(channel, Vector(point));
}
Cue& Cue::near(std::string_view channel, GeoPoint centre, double radius_metres) {
  return add({std::string{channel}, GeoTerm{centre, radius_metres}});
}
Cue& Cue::within(std::string_view channel, double low, double high) {
  return inside(channel, {Range{low, high}});
}
Cue& Cue::inside(std::string_view channel, std::vector<std::optional<Range>> box) {
  return add({std::string{channel}, BoxTerm{std::move(box)}});
}
Cue& Cue::bits(std::string_view channel, const Bits& known) {
  return add({std::string{channel}, BitsTerm{{known.begin(), known.end()}}});
}
Cue& Cue::words(std::string_view channel, std::string text) {
  return add({std::string{channel}, WordsTerm{std::move(text)}});
}
Cue& Cue::at(Time time) { return during(time, time); }
Cue& Cue::during(Time from, Time to) { return add({"time", Interval{from, to}}); }
Cue& Cue::time_of_day(Duration from, Duration to) {
  return add({"time_of_day", ClockTerm{from, to}});
}

Cue& Cue::weekday(std::chrono::weekday from, std::chrono::weekday to) {
  if (!from.ok() || !to.ok()) query::refuse("a weekday is from 0 to 7");
  for (std::chrono::days after{0}; after <= to - from; ++after)
    is("_weekday", std::string{query::weekday_names[(from + after).iso_encoding() - 1]});
  return *this;
}

Cue& Cue::duration(Duration least, Duration most) {
  using Seconds = std::chrono::duration<double>;
  return within("_duration", Seconds{least}.count(), Seconds{most}.count());
}

Cue& Cue::id(EventId first, EventId last) {
  return within("_id", static_cast<double>(first), static_cast<double>(last));
}

Cue& Cue::without(std::string_view channel) {
  const std::string name{channel};  // `channel` may be a view of what is erased.
  std::erase_if(terms, [&](const Term& term) { return term.channel == name; });
  weights.erase(name);
  vigilances.erase(name);
  scales.erase(name);
  return *this;
}

Cue& Cue::where(const Cue& filter) {
  std::vector<Term> added = filter.terms;
  added.insert(added.end(), filter.filters.begin(), filter.filters.end());
  std::move(added.begin(), added.end(), std::back_inserter(filters));
  return *this;
}

Cue& Cue::unless(const Cue& filter) {
  const std::size_t first = filters.size();
  where(filter);
  for (Term& term : std::span{filters}.subspan(first)) term.negated = !term.negated;
  return *this;
}

Cue& Cue::latest(std::string_view channel) {
  filters.push_back({std::string{channel}, LatestTerm{}});
  return *this;
}

Cue& Cue::weight(std::string_view channel, double value) {
  weights[std::string{channel}] = value;
  return *this;
}

Cue& Cue::vigilance(std::string_view channel, double value) {
  vigilances[std::string{channel}] = value;
  return *this;
}

Cue& Cue::scale(std::string_view channel, std::vector<double> value) {
  scales[std::string{channel}] = std::move(value);
  return *this;
}

Cue& Cue::context(std::size_t events) {
  context_events = events;
  return *this;
}

Cue& Cue::at_least(double score) {
  min_score = score;
  return *this;
}

Cue& Cue::top(std::size_t count) {
  k = count;
  return *this;
}

Cue& Cue::skip(std::size_t count) {
  offset = count;
  return *this;
}

Cue& Cue::distinct(std::string_view channel) {
  distinct_channel = channel;
  return *this;
}

Cue& Cue::apart(Duration gap) {
  min_gap = gap;
  return *this;
}

Cue& Cue::channels(std::vector<std::string> names) {
  hit_channels = std::move(names);
  return *this;
}

}  // namespace stemdb
