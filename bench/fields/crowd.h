// Events that make as many nodes as they can.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "stemdb/event.h"
#include "stemdb/schema.h"

namespace stemdb::bench {

/// Sightings of 50 people at 9 activities, a second apart, anywhere at random. That is the hard
/// case: nearly each one makes a node, and none lies near the one before.
class Crowd {
 public:
  static Schema schema(const std::vector<std::string>& field_channels, double vigilance) {
    return Schema{}
        .add(Channel::set("objects"))
        .add(Channel::symbol("activity"))
        .add(Channel::vector("position", 3, {1}))
        .add(Field{"event", field_channels, {vigilance}});
  }

  std::vector<Event> next(std::size_t count) {
    std::uniform_real_distribution<double> unit;
    std::vector<Event> events;
    while (events.size() < count) {
      events.emplace_back(time_ += std::chrono::seconds{1})
          .set("objects", Labels{std::to_string(random_() % 50)})
          .set("activity", std::to_string(random_() % 9))
          .set("position", {unit(random_), unit(random_), unit(random_)});
    }
    return events;
  }

 private:
  std::mt19937_64 random_{1};
  Time time_ = std::chrono::sys_days{std::chrono::year{2017} / 1 / 2};
};

}  // namespace stemdb::bench
