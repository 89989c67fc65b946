// Seeded random conversations, and cues for them. Each word is its own stem.
#pragma once

#include <random>
#include <vector>

#include "stemdb/store.h"

namespace stemdb::testing {

class Talk {
 public:
  explicit Talk(std::uint64_t seed);

  /// user, topic, people (a set), mood (a number) and text.
  static Schema schema();

  std::vector<Event> events(std::size_t count);
  Cue cue();
  Cue filter();
  std::string user() { return "u" + std::to_string(below(users_)); }

  std::size_t below(std::size_t limit) { return random_() % limit; }
  bool one_in(std::size_t count) { return below(count) == 0; }

 private:
  std::string words(std::size_t most);
  Time moment() { return Time{std::chrono::seconds{below(clock_ + 1)}}; }

  std::mt19937_64 random_;
  std::size_t users_;
  std::size_t vocabulary_;
  std::size_t most_words_;  // With few, blocks are in tracks.
  std::size_t late_;        // One event in so many is.
  std::size_t pace_;        // At 1, all events share a time.
  std::size_t clock_ = 0;
  std::size_t made_ = 0;
};

}  // namespace stemdb::testing
