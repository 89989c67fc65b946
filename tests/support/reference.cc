#include "tests/support/reference.h"

#include <cctz/time_zone.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>

#include "tests/support/reference_words.h"

namespace stemdb::testing {
namespace {

constexpr Duration day = std::chrono::hours{24};

/// A term's similarity, and whether the event satisfies it in full, as a filter asks.
struct Fit {
  double similarity = 0;
  bool full = false;
};

Fit plain(double similarity) { return {similarity, similarity == 1}; }

Duration gap_between(const Interval& interval, const Event& event) {
  return std::max(
      {interval.from - event.end.value_or(event.time), event.time - interval.to, Duration{}});
}

/// What the clocks show during the event's first nine days: one interval, or one for each side of a
/// change.
std::vector<Interval> faces_of(const Event& event, const std::string& zone_name) {
  cctz::time_zone zone;
  cctz::load_time_zone(zone_name, &zone);
  const auto face = [&](Time time) {
    return time + std::chrono::seconds{zone.lookup(time).offset};
  };
  const Time end = std::min(event.end.value_or(event.time), event.time + 9 * day);
  if (face(end) - end == face(event.time) - event.time) return {{face(event.time), face(end)}};
  cctz::time_zone::civil_transition change;
  zone.next_transition(std::chrono::floor<std::chrono::seconds>(event.time), &change);
  const Time at = zone.lookup(change.to).trans;
  return {{face(event.time), face(at - Duration{1})}, {face(at), face(end)}};
}

Fit fit_clock(const ClockTerm& term, const Event& event, const std::string& zone) {
  Duration distance = day;
  for (const Interval& faces : faces_of(event, zone)) {
    for (Time midnight = std::chrono::floor<std::chrono::days>(faces.from) - 2 * day;
         midnight < faces.to + 2 * day; midnight += day) {
      const Interval cued{midnight + term.from,
                          midnight + term.to + (term.to < term.from ? day : Duration{})};
      distance = std::min(distance, gap_between(cued, Event{faces.from, faces.to}));
    }
  }
  return plain(1 - static_cast<double>(distance.count()) / static_cast<double>((day / 2).count()));
}

Fit fit_weekday(const LabelTerm& term, const Event& event, const std::string& zone) {
  const Labels names{"sun", "mon", "tue", "wed", "thu", "fri", "sat"};
  bool wanted = term.wanted.empty();
  const Event before_end{event.time,
                         std::max(event.time, event.end.value_or(event.time) - Duration{1})};
  for (const Interval& faces : faces_of(before_end, zone)) {
    for (auto date = std::chrono::floor<std::chrono::days>(faces.from); date <= faces.to; ++date) {
      const std::string& name = names[std::chrono::weekday{date}.c_encoding()];
      if (std::ranges::count(term.unwanted, name) != 0) return {};
      wanted = wanted || std::ranges::count(term.wanted, name) != 0;
    }
  }
  return plain(wanted ? 1 : 0);
}

Fit fit_duration(Range seconds, const Event& event) {
  if (!event.end) return {};
  const auto own = static_cast<double>((*event.end - event.time).count());
  if (own < std::round(seconds.low * 1e6)) return plain(own / std::round(seconds.low * 1e6));
  return plain(own > std::round(seconds.high * 1e6) ? std::round(seconds.high * 1e6) / own : 1);
}

double angular_distance(Range range, double value, double period) {
  const auto centred = [&](double angle) {
    const double rest = std::remainder(angle, period);
    return rest == period / 2 ? -rest : rest;
  };
  const double own = centred(value);
  const double low = centred(range.low);
  const double high = centred(range.high);
  if (range.high - range.low >= period || (low <= own) + (own <= high) + (high < low) == 2)
    return 0;
  return std::min({std::abs(own - low), std::abs(own - high), period - std::abs(own - low),
                   period - std::abs(own - high)});
}

Fit fit_labels(const LabelTerm& term, const Labels& own, bool set) {
  const std::set<std::string> wanted(term.wanted.begin(), term.wanted.end());
  const std::set<std::string> unwanted(term.unwanted.begin(), term.unwanted.end());
  if (!set) return plain((wanted.empty() || wanted.contains(own[0])) && !unwanted.contains(own[0]));
  double satisfied = 0;
  for (const auto& label : wanted) satisfied += std::count(own.begin(), own.end(), label) != 0;
  for (const auto& label : unwanted) satisfied += std::count(own.begin(), own.end(), label) == 0;
  return plain(satisfied / static_cast<double>(wanted.size() + unwanted.size()));
}

Fit fit_box(const BoxTerm& term, const Vector& own, const Channel& channel, const Vector& scale,
            bool fades) {
  const auto rounded = [&](double value) {
    return channel.precision == Precision::float32 ? static_cast<double>(static_cast<float>(value))
                                                   : value;
  };
  double sum = 0;
  double parts = 0;
  bool inside = true;
  double dot = 0;
  double cue_squared = 0;
  double own_squared = 0;
  for (std::size_t i = 0; i < own.size(); ++i) {
    const std::optional<Range>& part = term.parts[i];
    if (!part) continue;
    const double low = rounded(part->low);
    const double distance = channel.period_of(i) != 0
                                ? angular_distance(*part, own[i], channel.period_of(i))
                                : std::max({low - own[i], own[i] - rounded(part->high), 0.0});
    sum += distance / (scale.empty() ? 1 : scale[i % scale.size()]);
    parts += 1;
    inside = inside && distance == 0;
    dot += low * own[i];
    cue_squared += low * low;
    own_squared += own[i] * own[i];
  }
  if (fades && sum > 0)
    return {1 / (1 + std::clamp(sum / parts, 0x1p-52, std::numeric_limits<double>::max())), inside};
  if (channel.metric == Metric::distance) return {std::max(0.0, 1 - sum / parts), inside};
  if (channel.metric == Metric::rotation && own_squared != 0)
    return plain(
        1 - 2 * std::acos(std::min(1.0, std::abs(dot) / std::sqrt(cue_squared * own_squared))) /
                std::numbers::pi);
  return plain(own_squared == 0 ? 0
                                : std::clamp(dot / std::sqrt(cue_squared * own_squared), 0.0, 1.0));
}

Fit fit_bits(const BitsTerm& term, const Bits& own) {
  double known = 0;
  double agreeing = 0;
  for (std::size_t i = 0; i < own.size(); ++i) {
    known += term.bits[i].has_value();
    agreeing += term.bits[i] == own[i];
  }
  return plain(agreeing / known);
}

Fit fit_place(const GeoTerm& term, GeoPoint own, double scale) {
  constexpr double radians = std::numbers::pi / 180;
  const double north = std::sin((own.latitude - term.centre.latitude) * radians / 2);
  const double east =
      std::sin(std::remainder(own.longitude - term.centre.longitude, 360) * radians / 2);
  const double haversine = north * north + std::cos(own.latitude * radians) *
                                               std::cos(term.centre.latitude * radians) * east *
                                               east;
  const double metres = 2 * 6'371'008.8 * std::asin(std::min(1.0, std::sqrt(haversine)));
  return {1 / (1 + std::max(0.0, metres - term.radius) / scale), metres <= term.radius};
}

Fit fit(const Schema& schema, const Term& term, const Event& event, Vector scale = {},
        double auto_scale = 1) {
  const std::string& name = term.channel;
  if (const auto* interval = std::get_if<Interval>(&term.pattern)) {
    const auto gap = static_cast<double>(gap_between(*interval, event).count());
    return {1 / (1 + gap / (scale.empty() ? static_cast<double>(schema.time_scale.count())
                                          : scale[0] * 1e6)),
            gap == 0};
  }
  if (const auto* clock = std::get_if<ClockTerm>(&term.pattern))
    return fit_clock(*clock, event, schema.zone);
  if (name == "_weekday") return fit_weekday(std::get<LabelTerm>(term.pattern), event, schema.zone);
  if (name == "_duration" || name == "_id") {
    const Range range = std::get<BoxTerm>(term.pattern).parts[0].value_or(Range{});
    const auto id = static_cast<double>(event.id);
    return name == "_id" ? plain(range.low <= id && id <= range.high) : fit_duration(range, event);
  }
  if (!event.has(name) && !event.nodes.contains(name)) return {};
  if (std::holds_alternative<PresenceTerm>(term.pattern)) return plain(1);

  if (const auto* words = std::get_if<WordsTerm>(&term.pattern))
    return plain(has_all_words(event.text(name), words->text));

  const Channel* channel = schema.find_channel(name);
  if (const auto* labels = std::get_if<LabelTerm>(&term.pattern)) {
    return fit_labels(*labels, labels_of(event, name),
                      channel != nullptr && channel->kind == Kind::set);
  }
  const bool fades = scale.empty() && channel->has_auto_scale();
  if (scale.empty()) scale = fades ? Vector{auto_scale} : channel->scale;
  if (const auto* box = std::get_if<BoxTerm>(&term.pattern)) {
    return fit_box(*box,
                   channel->kind == Kind::number ? Vector{event.number(name)} : event.vector(name),
                   *channel, scale, fades);
  }
  if (const auto* bits = std::get_if<BitsTerm>(&term.pattern))
    return fit_bits(*bits, event.bits(name));
  return fit_place(std::get<GeoTerm>(term.pattern), event.geo(name),
                   scale.empty() ? 1000 : scale[0]);
}

bool passes(const Schema& schema, const std::vector<Term>& filters, const Event& event) {
  return std::all_of(filters.begin(), filters.end(), [&](const Term& term) {
    return std::holds_alternative<LatestTerm>(term.pattern) ||
           fit(schema, term, event).full != term.negated;
  });
}

/// In time order.
std::vector<const Event*> passing(const Schema& schema, const std::vector<Event>& events,
                                  const std::vector<Term>& filters) {
  std::vector<const Event*> kept;
  for (const Event& event : events) {
    if (passes(schema, filters, event)) kept.push_back(&event);
  }
  std::ranges::sort(kept, {}, [](const Event* event) { return std::pair{event->time, event->id}; });
  keep_latest(filters, kept);
  return kept;
}

std::vector<const Term*> in_summing_order(const Schema& schema, const Cue& cue) {
  Labels names{"time", "time_of_day", "_weekday", "_duration", "_id"};
  for (const Channel& channel : schema.channels) names.push_back(channel.name);
  for (const Field& field : schema.fields) names.push_back(field.name);
  std::vector<const Term*> terms;
  for (const std::string& name : names) {
    for (const Term& term : cue.terms) {
      if (term.channel == name) terms.push_back(&term);
    }
  }
  return terms;
}

template <class Map>
auto setting(const Map& map, const std::string& name, typename Map::mapped_type otherwise) {
  return map.contains(name) ? map.at(name) : otherwise;
}

double spread_of(const Vector& sorted) {
  const auto n = static_cast<double>(sorted.size());
  const double left_out = std::max(std::floor(n / 20), std::min(std::floor(n / 4), 4.0));
  const auto at = [&](double place) { return sorted.at(static_cast<std::size_t>(place)); };
  return n < 2 ? 0 : (at(n - 1 - left_out) - at(left_out)) * (n - 1) / (n - 1 - 2 * left_out);
}

using Sample = std::map<std::uint64_t, Vector>;

Sample without_strays(const Sample& sample) {
  Sample kept = sample;
  for (std::size_t part = 0; part < sample.begin()->second.size(); ++part) {
    std::set<double> unique;
    for (const auto& [hash, value] : sample) unique.insert(value[part]);
    const Vector distinct(unique.begin(), unique.end());
    Range best{distinct.front(), distinct.back()};
    for (std::size_t first = 0; first < std::min<std::size_t>(5, distinct.size()); ++first) {
      for (std::size_t last = distinct.size() - 1;
           last > first && distinct.size() - (last - first + 1) <= 4; --last) {
        const double width = distinct[last] - distinct[first];
        if (first > 0 && distinct[first] - distinct[first - 1] <= 20 * width) continue;
        if (last + 1 < distinct.size() && distinct[last + 1] - distinct[last] <= 20 * width)
          continue;
        const auto inside = std::count_if(sample.begin(), sample.end(), [&](const auto& entry) {
          return distinct[first] <= entry.second[part] && entry.second[part] <= distinct[last];
        });
        if (2 * inside > std::ssize(sample) && width < best.high - best.low)
          best = {distinct[first], distinct[last]};
      }
    }
    std::erase_if(kept, [&](const auto& entry) {
      return entry.second[part] < best.low || entry.second[part] > best.high;
    });
  }
  return 2 * kept.size() > sample.size() ? kept : sample;
}

double scale_of_sample(const Sample& sample) {
  double of_all = 0;
  double of_distinct = 0;
  for (std::size_t part = 0; part < sample.begin()->second.size(); ++part) {
    std::multiset<double> all;
    for (const auto& [hash, value] : sample) all.insert(value[part]);
    const std::set<double> distinct(all.begin(), all.end());
    of_all = std::max(of_all, spread_of({all.begin(), all.end()}));
    of_distinct = std::max(of_distinct, spread_of({distinct.begin(), distinct.end()}));
  }
  return of_all > 0 ? of_all : of_distinct > 0 ? of_distinct : 1;
}

}  // namespace

Labels labels_of(const Event& event, const std::string& name) {
  if (event.nodes.contains(name)) return {std::to_string(event.nodes.at(name))};
  if (!event.has(name)) return {};
  const Value& value = event.values.at(name);
  return std::holds_alternative<Labels>(value) ? std::get<Labels>(value)
                                               : Labels{std::get<std::string>(value)};
}

AutoScales reference_scales(const Schema& schema, const std::vector<Event>& events) {
  AutoScales scales;
  for (const Channel& channel : schema.channels) {
    if (!channel.has_auto_scale()) continue;
    const std::size_t size = std::clamp<std::size_t>(16'384 / channel.dimensions, 32, 512);
    Sample sample;
    for (const Event& event : events) {
      if (!event.has(channel.name)) continue;
      const Vector value = channel.kind == Kind::number ? Vector{event.number(channel.name)}
                                                        : event.vector(channel.name);
      const std::array<std::uint64_t, 2> words{
          static_cast<std::uint64_t>(event.time.time_since_epoch().count()),
          XXH3_64bits(value.data(), value.size() * sizeof(double))};
      sample[XXH3_64bits(words.data(), sizeof words)] = value;
      if (sample.size() > size) sample.erase(std::prev(sample.end()));
    }
    if (!sample.empty()) scales[channel.name] = scale_of_sample(without_strays(sample));
  }
  return scales;
}

std::vector<Scored> scores_of(const std::vector<Hit>& hits) {
  std::vector<Scored> scores;
  scores.reserve(hits.size());
  for (const Hit& hit : hits) scores.push_back({hit.event.id, hit.score});
  return scores;
}

std::vector<Scored> reference_recall(const Schema& schema, const std::vector<Event>& events,
                                     const Cue& cue, const AutoScales& scales) {
  const std::vector<const Term*> terms = in_summing_order(schema, cue);
  const Interval* cued_time = terms.empty() ? nullptr : std::get_if<Interval>(&terms[0]->pattern);
  std::vector<std::tuple<double, Duration, Time, EventId, const Event*>> ranked;
  const std::vector<const Event*> candidates = passing(schema, events, cue.filters);
  std::map<const Term*, std::map<EventId, double>> by_words;
  for (const Term* term : terms) {
    if (std::holds_alternative<WordsTerm>(term->pattern))
      by_words[term] = word_similarities(candidates, *term, cue.context_events);
  }
  for (const Event* candidate : candidates) {
    const Event& event = *candidate;
    bool qualifies = true;
    double sum = 0;
    double weights = 0;
    for (const Term* term : terms) {
      const double similarity =
          by_words.contains(term)
              ? by_words[term].at(event.id)
              : fit(schema, *term, event, setting(cue.scales, term->channel, {}),
                    setting(scales, term->channel, 1))
                    .similarity;
      qualifies = qualifies && similarity >= setting(cue.vigilances, term->channel, 0);
      sum += setting(cue.weights, term->channel, 1) * similarity;
      weights += setting(cue.weights, term->channel, 1);
    }
    const double score = weights == 0 ? 1 : sum / weights;
    if (!qualifies || score == 0 || score < cue.min_score) continue;
    ranked.emplace_back(score, cued_time != nullptr ? -gap_between(*cued_time, event) : Duration{},
                        event.time, event.id, &event);
  }
  std::sort(ranked.rbegin(), ranked.rend());

  std::vector<Scored> hits;
  std::vector<Time> kept_times;
  std::set<std::string> kept_labels;
  for (const auto& [score, nearness, time, id, event] : ranked) {
    if (hits.size() == cue.offset + cue.k) break;
    const auto is_near = [&, own = time](Time kept) { return abs(kept - own) <= cue.min_gap; };
    if (cue.min_gap && std::any_of(kept_times.begin(), kept_times.end(), is_near)) continue;
    if (cue.distinct_channel) {
      const std::size_t before = kept_labels.size();
      for (const std::string& label : labels_of(*event, *cue.distinct_channel))
        kept_labels.insert(label);
      if (kept_labels.size() == before) continue;
    }
    kept_times.push_back(time);
    hits.push_back({id, score});
  }
  hits.erase(hits.begin(), hits.begin() + std::min(cue.offset, hits.size()));
  return hits;
}

std::vector<Event> reference_select(const Schema& schema, const std::vector<Event>& events,
                                    const Selection& selection) {
  std::vector<Event> selected;
  const Cue filter = Cue{}.where(selection.where).where(Cue{}.add({"time", selection.interval}));
  for (const Event* event : passing(schema, events, filter.filters)) selected.push_back(*event);
  if (selection.reverse) std::reverse(selected.begin(), selected.end());
  return selected;
}

std::vector<Event> drain(Cursor cursor) {
  std::vector<Event> events;
  for (const Event& event : cursor) events.push_back(event);
  return events;
}

void append_to_both(Store& store, std::vector<Event>& events, std::vector<Event> added) {
  EventId id = store.append(added);
  for (Event& event : added) events.emplace_back(std::move(event)).id = id++;
}

}  // namespace stemdb::testing
