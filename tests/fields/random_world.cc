// Draws fields over every kind of channel, and events that lack some of them.
#include "tests/fields/random_world.h"

#include <algorithm>

namespace stemdb::testing {

RandomWorld::RandomWorld(std::uint64_t seed)
    : random_(seed), on_grid_(seed % 2 == 0), absence_(pick({0, 0.02, 0.3})) {
  schema_.time_scale = std::chrono::days{4};
  schema_.add(Channel::symbol("symbol"))
      .add(Channel::set("set"))
      .add(Channel::number("number", {8}))
      .add(Channel::vector("vector", 3, {1, 256, 0.5}))
      .add(Channel::bits("bits", 10))
      .add(field("lower", {}))
      .add(field("upper", {"lower"}));
}

double RandomWorld::pick(std::initializer_list<double> options) {
  return options.begin()[random_() % options.size()];
}

double RandomWorld::unit() {
  return on_grid_ ? static_cast<double>(random_() % 32) / 32
                  : static_cast<double>(random_() >> 11) * 0x1p-53;
}

Field RandomWorld::field(std::string name, std::vector<std::string> channels) {
  std::vector<std::string> unused{"symbol", "set",  "number",     "vector",
                                  "bits",   "time", "time_of_day"};
  for (std::size_t more = 1 + random_() % 4; more > 0; --more) {
    const auto chosen = unused.begin() + random_() % unused.size();
    channels.insert(channels.begin() + random_() % (channels.size() + 1), *chosen);
    unused.erase(chosen);
  }
  Field field{std::move(name), channels, {}, {}, {}, {}};
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    field.vigilance.push_back(on_grid_ ? pick({0, 0.25, 0.5, 0.75, 0.875, 0.96875, 1})
                                       : pick({0, 0.31, 0.57, 0.73, 0.91, 0.97, 0.993}));
    field.weight.push_back(pick({0.25, 1, 3}));
    field.alpha.push_back(pick({0.001, 0.1, 2}));
    field.beta.push_back(on_grid_ ? 1 : pick({1, 0.75, 0.5, 0.125}));
  }
  return field;
}

Event RandomWorld::event() {
  const auto has = [this] { return static_cast<double>(random_() % 100) >= 100 * absence_; };
  const auto label = [this] { return std::to_string(random_() % 6); };
  const auto span = static_cast<double>(schema_.time_scale.count());
  Event event{epoch + Duration{static_cast<std::int64_t>(unit() * span)}};
  if (has()) event.set("symbol", label());
  if (has()) {
    Labels labels(random_() % 6);
    std::ranges::generate(labels, label);
    event.set("set", labels);
  }
  if (has()) event.set("number", 8 * unit());
  if (has()) event.set("vector", {unit(), 256 * unit(), 0.5 * unit()});
  if (has()) {
    Bits bits;
    while (bits.size() < 10) bits.push_back(random_() % 4 == 0);
    event.set("bits", bits);
  }
  return event;
}

std::vector<Event> RandomWorld::events(std::size_t count) {
  std::vector<Event> events(count);
  std::ranges::generate(events, [this] { return event(); });
  return events;
}

}  // namespace stemdb::testing
