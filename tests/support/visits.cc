#include "tests/support/visits.h"

#include <array>
#include <cmath>

namespace stemdb::testing {

Visits::Visits(std::uint64_t seed)
    : random_(seed),
      people_(std::array<std::size_t, 3>{12, 300, 9000}[seed % 3]),
      per_unit_(std::array<double, 4>{1, 0, 10, 1e4}[seed % 4]),
      gaps_(seed % 5 >= 3) {
  present_.resize(1 + below(6));
  for (Visitor& visitor : present_) visitor = arrive();
}

Schema Visits::schema() {
  return Schema{}
      .add(Channel::symbol("person"))
      .add(Channel::symbol("activity"))
      .add(Channel::vector("position", 2, {300, 200}))
      .add(Channel::geo("place"))
      .add(Channel::number("height"))
      .add(Channel::set("objects"));
}

Visits::Visitor Visits::arrive() {
  return {"p" + std::to_string(below(people_)),
          "a" + std::to_string(below(20)),
          {around(150), around(100)},
          {around(4), around(4)}};
}

std::vector<Event> Visits::events(std::size_t count) {
  const auto rounded = [&](double part) {
    return per_unit_ == 0 ? part : std::round(part * per_unit_) / per_unit_ + 0.0;
  };
  const auto has = [&] { return !gaps_ || below(50) != 0; };
  std::vector<Event> made;
  while (made.size() < count) {
    clock_ += std::chrono::seconds{below(2)};
    Visitor& visitor = present_[below(present_.size())];
    if (below(60) == 0) visitor = arrive();
    if (below(40) == 0) visitor.activity = arrive().activity;
    for (std::size_t axis = 0; axis < 2; ++axis)
      visitor.position[axis] += visitor.pace[axis] + around(1);
    const Vector at{rounded(visitor.position[0]), rounded(visitor.position[1])};
    Event& event = made.emplace_back(clock_);
    if (!has()) event.end = clock_ + std::chrono::seconds{below(500)};
    if (has()) event.set("person", visitor.person);
    if (has()) event.set("activity", visitor.activity);
    if (has()) event.set("position", at);
    // Across the date line.
    if (has())
      event.set("place", GeoPoint{60 + at[1] / 1000, std::remainder(180 + at[0] / 1000, 360)});
    if (has()) event.set("height", rounded(visitor.pace[0]));
    if (has()) event.set("objects", Labels{"bag", "hat " + visitor.activity});
  }
  return made;
}

Cue Visits::cue(const std::vector<Event>& known) {
  const auto some_with = [&](const char* channel) -> const Event& {
    std::size_t at = below(known.size());
    while (!known[at].has(channel)) at = (at + 1) % known.size();
    return known[at];
  };
  const Event& event = some_with("person");
  const auto near_with = [&](const char* channel) -> const Event& {
    return event.has(channel) && below(5) != 0 ? event : some_with(channel);
  };
  Cue made = Cue{}.top(std::array<std::size_t, 3>{1, 10, 150}[below(3)]);
  if (below(4) == 0) {
    const Duration from = (event.time.time_since_epoch()) % std::chrono::days{1};
    made.time_of_day(from, (from + std::chrono::seconds{below(30)}) % std::chrono::days{1});
  }
  if (below(5) == 0)
    return made.terms.empty() || below(2) == 0
               ? made.at(event.time + std::chrono::milliseconds{below(9000)})
               : made;
  Labels people{event.label("person")};
  if (below(4) == 0) people.push_back(some_with("person").label("person"));
  const Term person{"person", LabelTerm{people, {}}};
  if (const std::size_t role = below(8); role == 0) {
    made.where(Cue{}.add(person));
  } else if (role != 1) {
    made.add(person).weight("person", std::array{1.0, 1.0, 0.05, 3.0}[below(4)]);
  }
  if (below(2) == 0) made.is("activity", near_with("activity").label("activity"));
  if (below(3) == 0) made.at(event.time + std::chrono::seconds{below(3000)});
  if (below(4) == 0) made.near("height", near_with("height").number("height") + around(0.5));
  if (below(4) == 0)
    made.add({"place", GeoTerm{std::get<GeoPoint>(near_with("place").values.at("place")),
                               100.0 * static_cast<double>(below(3))}});
  if (below(8) == 0) made.add({"objects", LabelTerm{{"hat a3"}, {"hat a4"}}});
  if (below(3) != 0 || made.terms.empty()) {
    const Vector& at = near_with("position").vector("position");
    const double noise = below(2) == 0 ? 0 : 20;
    made.near("position", {at[0] + around(noise), at[1] + around(noise)});
  }
  if (below(8) == 0) made.distinct(below(2) == 0 ? "person" : "activity");
  if (below(8) == 0) made.apart(std::chrono::seconds{below(100)});
  return made;
}

}  // namespace stemdb::testing
