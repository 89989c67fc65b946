#include "tests/support/generator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace stemdb::testing {

using namespace std::chrono_literals;

constexpr std::size_t built_in_channels = 5;

Generator::Generator(std::uint64_t seed) : random_(seed) {
  schema_.zone = one_of({"UTC", "Europe/Prague", "Australia/Lord_Howe"});
  schema_.add(Channel::symbol("activity"))
      .add(Channel::set("objects"))
      .add(Channel::number("speed"))
      .add(Channel::vector("position", 2, {one_of({10.0, 400.0}), 300}))
      .add(Channel::vector("features", one_of<std::size_t>({9, 33, 70})))
      .add(Channel::embedding("embedding", one_of<std::size_t>({3, 16, 65})))
      .add(Channel::bits("flags", one_of<std::size_t>({3, 16, 37})))
      .add(Channel::geo("location"))
      .add(Channel::text("note"))
      .add(Channel{.name = "heading",
                   .kind = Kind::number,
                   .period = {one_of({360.0, 2 * std::numbers::pi})}})
      .add(Channel{.name = "pose",
                   .kind = Kind::vector,
                   .dimensions = 3,
                   .scale = {40},
                   .period = {0, 24, 360}})
      .add(Channel::rotation("orientation"));
  if (seed % 2 == 0) schema_.channels[3].scale.clear();
  if (seed % 3 == 0) schema_.channels[4].scale = {seed % 2 == 0 ? 150.0 : 2.0};
  if (chance(0.5)) schema_.channels[3].precision = Precision::float32;
  if (chance(0.5)) schema_.channels[5].precision = Precision::float64;
  for (std::size_t i = 0; i < schema_.channels.size(); ++i) {
    styles_.push_back({one_of<std::size_t>({2, 7, 300, 20'000}), below(7),
                       one_of({0.0, 0.0, 0.2, 0.97}), one_of({0.0, 0.9, 0.999})});
  }
  // Just before clocks change in Europe, or before 1970.
  clock_ = Time{one_of<Duration>({1'616'880'000s, -3'000s})};
  tick_ = one_of<Duration>({1us, 1s, 1s, 1h});
  late_ = one_of({0.0, 0.01, 1.0});
  lasting_ = one_of({0.0, 0.0, 0.3});
}

std::string Generator::label(const Style& style) {
  // Drifts, so that blocks differ in their labels.
  return "l" + std::to_string(below(1 + below(style.variety)) + made_ / 3000);
}

double Generator::number(const Style& style) {
  const std::size_t drift = made_ / 2000;
  const auto whole = static_cast<double>(below(style.variety) + drift);
  switch (style.numbers) {
    case 0:
      return whole;
    case 1:
      return (whole - 100) / 100;
    case 2:
      return 1e11 + whole * 3;
    case 3:
      return static_cast<float>(uniform() * 2 - 1);
    case 4:
      return one_of({0.0, -0.0, 1e-30, 1.0, -1e30, 1e30, 5e-324, 0.1}) * one_of({1.0, uniform()});
    default:
      return uniform() * 200 - 100 + whole;
  }
}

Value Generator::value(std::size_t channel) {
  const Channel& definition = schema_.channels[channel];
  const Style& style = styles_[channel];
  switch (definition.kind) {
    case Kind::symbol:
    case Kind::text:
      return label(style);
    case Kind::set: {
      Labels labels;
      for (std::size_t count = below(chance(0.02) ? 20 : 4); count > 0; --count) {
        const std::string added = label(style);
        if (std::count(labels.begin(), labels.end(), added) == 0) labels.push_back(added);
      }
      return labels;
    }
    case Kind::number:
      return number(style);
    case Kind::vector: {
      Vector parts(definition.dimensions);
      for (double& part : parts) part = number(style);
      if (definition.metric != Metric::distance) {
        parts[0] = chance(0.5) ? 1 : -1;
        if (chance(0.01)) std::fill(parts.begin(), parts.end(), 0);
      }
      if (definition.precision == Precision::float32) {
        for (double& part : parts) part = static_cast<float>(part);
      }
      return parts;
    }
    case Kind::bits: {
      Bits bits(definition.dimensions);
      for (auto&& bit : bits) bit = below(style.variety) == 0;
      return bits;
    }
    case Kind::geo:
      break;
  }
  // The whole globe, a town, the date line, or a pole.
  const double a = uniform();
  const double b = uniform();
  const std::array<GeoPoint, 4> places{
      {{a * 180 - 90, b * 540 - 180},
       {50 + std::round(a * 100) / 1e4, 14 + std::round(b * 100) / 1e4},
       {a - 17, b < 0.5 ? 180 - b : b - 180.5},
       {std::min(90.0, 89.9 + a / 8), b * 360}}};
  return places.at(style.numbers % 4);
}

Event Generator::event() {
  ++made_;
  clock_ += ticks(3);
  Event made{chance(late_) ? clock_ - ticks(1 + made_) : clock_};
  if (chance(lasting_)) made.end = made.time + ticks(chance(0.01) ? 9000 : 5);
  for (std::size_t i = 0; i < schema_.channels.size(); ++i) {
    const std::string& name = schema_.channels[i].name;
    if (made_ > 1 && chance(styles_[i].repeats)) {
      if (previous_.has(name)) made.set(name, previous_.values.at(name));
    } else if (!chance(styles_[i].missing)) {
      made.set(name, value(i));
    }
  }
  previous_ = made;
  return made;
}

Interval Generator::interval(const std::vector<Event>& events) {
  const Time from =
      events[below(events.size())].time + one_of<Duration>({0us, 0us, 1us, -1us, 9000h, -9000h});
  if (chance(0.1)) return {.to = from};
  return {from, chance(0.1) ? latest_time : from + tick_ * one_of({0, 0, 5, 700})};
}

Term::Pattern Generator::pattern(std::size_t channel, const Value& near) {
  const Channel& definition = schema_.channels[channel];
  const Style& style = styles_[channel];
  if (definition.kind == Kind::text || chance(0.05)) return PresenceTerm{};
  if (definition.kind == Kind::symbol || definition.kind == Kind::set) {
    LabelTerm term{definition.kind == Kind::set ? std::get<Labels>(near)
                                                : Labels{std::get<std::string>(near)}};
    if (chance(0.2)) std::swap(term.wanted, term.unwanted);
    while (chance(0.3) || term.wanted.size() + term.unwanted.size() == 0) {
      (chance(0.6) ? term.wanted : term.unwanted)
          .push_back(chance(0.2) ? "never seen" : label(style));
    }
    return term;
  }
  if (const auto* bits = std::get_if<Bits>(&near)) {
    BitsTerm term{{bits->begin(), bits->end()}};
    for (std::size_t i = 1; i < bits->size(); ++i) {
      if (chance(0.2)) term.bits[i] = chance(0.5) ? std::optional{chance(0.5)} : std::nullopt;
    }
    return term;
  }
  if (const auto* place = std::get_if<GeoPoint>(&near)) {
    const GeoPoint opposite{-place->latitude, std::remainder(place->longitude + 180, 360)};
    return GeoTerm{chance(0.1) ? opposite : *place, one_of({0.0, 0.0, 300.0, 2e6})};
  }
  Vector point =
      definition.kind == Kind::number ? Vector{std::get<double>(near)} : std::get<Vector>(near);
  const bool cosine = definition.metric != Metric::distance;
  if (cosine && point[0] == 0) point[0] = 1;
  const double noise = one_of({0.0, 0.0, 1e-7, 0.4, 1e4});
  const double width =
      cosine ? 0 : one_of({0.0, 0.0, 1.0, 30.0, definition.period.empty() ? HUGE_VAL : 400});
  BoxTerm term;
  for (const double part : point) {
    const double low = part + noise * (uniform() - 0.5);
    const bool left_out = !cosine && !term.parts.empty() && chance(0.1);
    term.parts.push_back(
        left_out ? std::nullopt
                 : std::optional{chance(0.5) ? Range{low, low + width} : Range{low - width, low}});
    auto& range = term.parts.back();
    if (range && definition.period_of(term.parts.size() - 1) != 0 && chance(0.3))
      std::swap(range->low, range->high);
  }
  return term;
}

// Subjects past the channels are the built-in ones.
Term Generator::term(const std::vector<Event>& events, std::size_t subject) {
  if (subject == schema_.channels.size()) return {"time", interval(events)};
  if (subject == schema_.channels.size() + 2) {
    const std::chrono::weekday from{static_cast<unsigned>(below(7))};
    Term days = Cue{}.weekday(from, from + std::chrono::days{below(4)}).terms[0];
    auto& labels = std::get<LabelTerm>(days.pattern);
    if (chance(0.3)) std::swap(labels.wanted, labels.unwanted);
    return days;
  }
  if (subject == schema_.channels.size() + 3) {
    const Duration least = ticks(6);
    return Cue{}.duration(least, chance(0.3) ? Duration::max() : least + ticks(3)).terms[0];
  }
  if (subject == schema_.channels.size() + 4) {
    const EventId first = below(events.size());
    return Cue{}.id(first, first + below(events.size())).terms[0];
  }
  if (subject > schema_.channels.size()) {
    const Duration from = std::chrono::minutes{below(1440)};
    return {"time_of_day", ClockTerm{from, (from + one_of<Duration>({0h, 1h, 20h})) % 24h}};
  }
  const std::string& name = schema_.channels[subject].name;
  const Event& model = events[below(events.size())];
  return {name, pattern(subject,
                        model.has(name) && chance(0.8) ? model.values.at(name) : value(subject))};
}

std::vector<Event> Generator::events(std::size_t count) {
  std::vector<Event> made(count);
  for (Event& each : made) each = event();
  return made;
}

Cue Generator::filter(const std::vector<Event>& events) {
  const Cue one = Cue{}.add(term(events, below(schema_.channels.size() + built_in_channels)));
  return chance(0.25) ? Cue{}.unless(one) : one;
}

Cue Generator::cue(const std::vector<Event>& events) {
  Cue made;
  std::vector<std::size_t> subjects(schema_.channels.size() + built_in_channels);
  std::iota(subjects.begin(), subjects.end(), 0);
  for (auto count = one_of({0, 1, 1, 1, 2, 2, 3, 6}); count > 0; --count) {
    std::swap(subjects[below(subjects.size())], subjects.back());
    const Term added = term(events, subjects.back());
    subjects.pop_back();
    made.add(added);
    if (chance(0.3)) made.weight(added.channel, one_of({0.0, 1e-7, 0.1, 3.0, 1e6}));
    if (chance(0.15)) made.vigilance(added.channel, one_of({1.0, 0.5, uniform()}));
    const Channel* channel = schema_.find_channel(added.channel);
    if ((channel != nullptr ? channel->has_scale() : added.channel == "time") && chance(0.3)) {
      made.scale(added.channel, {one_of({1e-300, 1e-3, 1.0, 50.0, 1e7, 1e300})});
    }
  }
  while (chance(0.15) || made.terms.size() + made.filters.size() == 0) made.where(filter(events));
  const auto is_idle = [&](const Term& term) {
    return made.weights.contains(term.channel) && made.weights[term.channel] == 0 &&
           !made.vigilances.contains(term.channel);
  };
  if (made.filters.empty() && std::all_of(made.terms.begin(), made.terms.end(), is_idle))
    made.weights.clear();
  made.top(one_of<std::size_t>({1, 3, 10, 10, 200}));
  if (chance(0.02)) made.top(events.size() + 1);
  if (chance(0.1)) made.skip(below(20));
  if (chance(0.1)) made.at_least(one_of({1.0, 0.5, uniform()}));
  if (chance(0.12))
    made.distinct(one_of({"activity", "objects"})).top(std::min<std::size_t>(made.k, 200));
  if (chance(0.12)) made.apart(tick_ * one_of({0, 3, 500})).top(std::min<std::size_t>(made.k, 200));
  return made;
}

}  // namespace stemdb::testing
