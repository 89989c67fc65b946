#include "tests/fields/clustered_world.h"

#include <algorithm>
#include <cmath>

namespace stemdb::testing {
namespace {

constexpr std::size_t most_wide_parts = 600;
constexpr Duration whole_day = std::chrono::days{1};

Duration share_of_day(double share) {
  return std::chrono::duration_cast<Duration>(whole_day * share);
}

}  // namespace

ClusteredWorld::ClusteredWorld(std::uint64_t seed)
    : random_(seed),
      vigilance_(pick({0.7, 0.9, 0.9, 0.97, 0.99, 0.9999, 1})),
      spread_((1 - vigilance_) * pick({1.3, 2, 2.9, 10})),
      offset_(pick({0, 0, -1e4, 1e9, 1e14})),
      absent_one_in_(static_cast<std::uint64_t>(pick({4, 50, 1e9}))) {
  Channel angles = Channel::vector("angles", 2, {180, 3});
  angles.period = {360, 0};
  schema_.time_scale = std::chrono::days{4};
  schema_.add(wide_channel("wide"))
      .add(wide_channel("wider"))
      .add(Channel::symbol("symbol"))
      .add(Channel::set("set"))
      .add(Channel::vector("vector", 2, {1, 256}))
      .add(angles)
      .add(Channel::geo("place"))
      .add(Channel::bits("bits", 10));

  std::vector<std::string> unused{"vector",      "angles", "place", "time",
                                  "time_of_day", "symbol", "set",   "bits"};
  Field field{"f", {}, {}, {}, {}, {}};
  if (seed % 2 == 0) field.channels.emplace_back("wide");
  if (seed % 8 == 0) field.channels.emplace_back("wider");
  // Each of those with a shape has its turn.
  for (std::size_t more = random_() % 3 + seed % 2, at = seed / 2 % 5; more > 0; --more) {
    field.channels.insert(field.channels.begin() + random_() % (field.channels.size() + 1),
                          unused[at]);
    unused.erase(unused.begin() + at);
    at = random_() % unused.size();
  }
  for (const std::string& name : field.channels) {
    field.vigilance.push_back(field.channels.size() > 1 && one_in(6) ? 0
                              : name == "set"                        ? pick({0.3, 1})
                                                                     : vigilance_);
    field.weight.push_back(pick({0.25, 1, 3}));
    field.alpha.push_back(pick({0.001, 0.1, 2}));
    field.beta.push_back(pick({1, 1, 0.5}));
    if (name == "place") field.size = pick({3e4, 1e6});
  }
  schema_.add(field);

  centres_.resize(static_cast<std::size_t>(pick({3, 40, 400})), Vector(most_wide_parts));
  for (Vector& centre : centres_) std::ranges::generate(centre, [this] { return unit(); });
}

double ClusteredWorld::pick(std::initializer_list<double> options) {
  return options.begin()[random_() % options.size()];
}

double ClusteredWorld::unit() { return static_cast<double>(random_() >> 11) * 0x1p-53; }

Channel ClusteredWorld::wide_channel(std::string name) {
  const auto parts = static_cast<std::size_t>(pick({32, 45, 70, 129, 200, most_wide_parts}));
  if (one_in(5)) return Channel::bits(std::move(name), parts);
  if (one_in(2)) return Channel::embedding(std::move(name), parts);
  Vector scales(parts);
  std::ranges::generate(scales, [this] { return pick({0.5, 1, 300}); });
  return Channel::vector(std::move(name), parts, scales);
}

Vector ClusteredWorld::point_in(const Channel& channel, std::size_t cluster) {
  Vector point(channel.dimensions);
  // Moving all parts one way leaves the sums of a sketch no slack.
  const double shared = unit();
  const bool together = cluster % 3 == 0;
  for (std::size_t part = 0; part < point.size(); ++part) {
    const double value = 2 * centres_[cluster][part] - 1 + spread_ * (together ? shared : unit());
    point[part] = channel.scale.empty() ? value : value * channel.scale[part];
    if (channel.metric != Metric::cosine && channel.period.empty()) point[part] += offset_;
  }
  if (channel.precision == Precision::float64 && one_in(20))
    point.back() += pick({-1e300, 1e17, 1, 40});
  return point;
}

Event ClusteredWorld::event() {
  const std::size_t cluster = random_() % centres_.size();
  const Vector& centre = centres_[cluster];
  Event event{Time{share_of_day(4 * centre[0] + spread_ * unit())}};
  for (const std::string& name : schema_.fields[0].channels) {
    if (name.starts_with("time") || one_in(absent_one_in_)) continue;
    if (name == "symbol") {
      event.set(name, label());
    } else if (name == "set") {
      Labels labels(random_() % 4);
      std::ranges::generate(labels, [this] { return label(); });
      event.set(name, labels);
    } else if (const Channel& channel = schema_.channel(name); channel.kind == Kind::bits) {
      const double noise = name == "bits" ? 0.25 : spread_ / 3;
      Bits bits;
      while (bits.size() < channel.dimensions)
        bits.push_back((centre[bits.size()] < 0.5) != (unit() < noise));
      event.set(name, bits);
    } else if (name == "place") {
      const double degrees = schema_.fields[0].size / 3e4;
      event.set(name, GeoPoint{std::min(90.0, 180 * centre[1] - 90 + degrees * unit()),
                               std::remainder(360 * centre[2] + degrees * unit(), 360)});
    } else {
      event.set(name, point_in(channel, cluster));
    }
  }
  return event;
}

std::vector<Event> ClusteredWorld::events(std::size_t count) {
  std::vector<Event> events(count);
  std::ranges::generate(events, [this] { return event(); });
  return events;
}

Cue ClusteredWorld::term_on(const std::string& name, const Event& near) {
  const double reach = pick({0, 0, 0.01, 0.3});
  Cue cue;
  if (name == "time") return cue.during(near.time, near.time + share_of_day(reach));
  if (name == "time_of_day") {
    const Duration from = near.time.time_since_epoch();
    return cue.time_of_day(from % whole_day, (from + share_of_day(3 * reach)) % whole_day);
  }
  if (!near.has(name)) return cue.has(name);
  if (name == "symbol" || name == "set") {
    if (!one_in(4)) cue.is(name, std::to_string(random_() % 11));
    if (one_in(3)) cue.is(name, one_in(2) ? "never seen" : "3");
    return cue.terms.empty() || one_in(4) ? cue.is_not(name, "11") : cue;
  }
  if (name == "place") return cue.near(name, std::get<GeoPoint>(near.values.at(name)), reach * 1e7);
  const Channel& channel = schema_.channel(name);
  if (channel.kind == Kind::bits) return cue.bits(name, near.bits(name));
  const Vector& point = near.vector(name);
  if (channel.metric == Metric::cosine || reach == 0) return cue.near(name, point);
  std::vector<std::optional<Range>> box;
  box.reserve(point.size());
  for (std::size_t part = 0; part < point.size(); ++part) {
    box.emplace_back(Range{point[part], point[part] + 4 * reach * channel.scale[part]});
  }
  if (one_in(3)) box.back().reset();
  if (name == "vector" && one_in(3)) box.front() = Range{-HUGE_VAL, point.front()};
  if (name == "angles" && one_in(3)) box.front() = Range{point.front(), point.front() - 200};
  return cue.inside(name, box);
}

Cue ClusteredWorld::cue() {
  const Event near = event();
  Cue cue;
  for (const std::string& name : schema_.fields[0].channels) {
    if (one_in(4)) continue;
    const Cue term = term_on(name, near);
    if (one_in(5)) {
      one_in(3) ? cue.unless(term) : cue.where(term);
      continue;
    }
    cue.add(term.terms.at(0));
    if (one_in(4)) cue.weight(name, pick({0.1, 5}));
    if (one_in(4)) cue.vigilance(name, pick({0.5, 0.95, 1}));
    if (one_in(3) && name == "vector") cue.scale(name, {pick({0.1, 20}), pick({30, 3000})});
    if (one_in(3) && (name == "time" || name == "place")) cue.scale(name, {pick({1e3, 1e8})});
  }
  if (one_in(5)) cue.at_least(pick({0.3, 0.9}));
  return cue.top(static_cast<std::size_t>(pick({1, 3, 10}))).skip(one_in(5) ? 2 : 0);
}

}  // namespace stemdb::testing
