// Seeded events that come in tracks: people who walk about for a while, several at a time.
#pragma once

#include <random>
#include <vector>

#include "stemdb/cue.h"
#include "stemdb/schema.h"

namespace stemdb::testing {

/// A seed also picks how many people there are, how finely they are placed, and what they lack.
class Visits {
 public:
  explicit Visits(std::uint64_t seed);

  static Schema schema();

  /// The next ones in time, without ids.
  std::vector<Event> events(std::size_t count);
  /// Close to one of `known`, and mostly for its person.
  Cue cue(const std::vector<Event>& known);

 private:
  struct Visitor {
    std::string person;
    std::string activity;
    Vector position;
    Vector pace;
  };

  std::size_t below(std::size_t limit) { return random_() % limit; }
  double around(double reach) { return reach * (static_cast<double>(below(2001)) / 1000 - 1); }
  Visitor arrive();

  std::mt19937_64 random_;
  std::size_t people_;
  double per_unit_;  // Positions are rounded to its inverse, unless it is 0.
  bool gaps_;
  std::vector<Visitor> present_;
  Time clock_{};
};

}  // namespace stemdb::testing
