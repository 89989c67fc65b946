// Seeded random events and cues over every kind of channel. A seed also picks a style: how values
// are spread, how often they repeat or are missing, and how late events arrive.
#pragma once

#include <random>
#include <vector>

#include "stemdb/cue.h"
#include "stemdb/schema.h"

namespace stemdb::testing {

class Generator {
 public:
  explicit Generator(std::uint64_t seed);

  [[nodiscard]] const Schema& schema() const { return schema_; }

  /// In the form in which a store returns it, but without an id.
  Event event();
  std::vector<Event> events(std::size_t count);
  /// These are often close to one of `events`, which is not empty.
  Cue cue(const std::vector<Event>& events);
  Cue filter(const std::vector<Event>& events);
  Interval interval(const std::vector<Event>& events);

  std::size_t below(std::size_t limit) { return random_() % limit; }
  bool chance(double probability) { return uniform() < probability; }

 private:
  struct Style {
    std::size_t variety;  // Of labels, and of the values of discrete numbers.
    std::size_t numbers;
    double missing;
    double repeats;
  };

  double uniform() { return static_cast<double>(random_() >> 11) * 0x1p-53; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  Duration ticks(std::size_t limit) { return tick_ * static_cast<std::int64_t>(below(limit)); }
  std::string label(const Style& style);
  double number(const Style& style);
  Value value(std::size_t channel);
  Term term(const std::vector<Event>& events, std::size_t subject);
  Term::Pattern pattern(std::size_t channel, const Value& near);

  std::mt19937_64 random_;
  Schema schema_;
  std::vector<Style> styles_;  // By channel.
  Time clock_;
  Duration tick_;
  double late_;
  double lasting_;
  std::size_t made_ = 0;
  Event previous_;
};

}  // namespace stemdb::testing
