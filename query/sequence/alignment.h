// The best matches among the events of some leaves.
#pragma once

#include <map>
#include <set>

#include "query/sequence/leaves.h"
#include "query/source/calendar.h"

namespace stemdb::query {

/// Finds the best match from each event by dynamic programming, from the last event back:
///
///     value(e, i) = score(e, i) + max of value(f, j), over steps j > i and events f that may
///     follow e
///
/// Among equal values it takes the earliest event, and then the earliest step.
class Alignment {
 public:
  /// Matches start in the first `starting` of the leaves, which are loaded and must outlive it.
  Alignment(const SequenceQuestion& question, Calendar& calendar, std::span<Leaf* const> leaves,
            std::size_t starting);

  /// For each of the starting leaves, the best match that starts in it. It scores 0 if there is
  /// none.
  [[nodiscard]] const std::vector<Rank>& best_starts() const { return best_starts_; }
  /// Up to `count` hits, best first, and for each the starting leaf. Call it once.
  std::vector<SequenceMatch> take_hits(std::size_t count, std::vector<std::size_t>& hit_leaves);

 private:
  /// An event as a step: event * steps + step.
  using State = std::uint64_t;
  static constexpr State nowhere = UINT64_MAX;

  struct Option {
    double value = 0;
    State state = nowhere;
  };
  struct Entry {
    const Candidate* event;
    const double* scores;
    std::uint32_t leaf;
    std::uint32_t pass = 0;  // Entries that one pass computed agree with each other.
    Option best{};
  };
  struct Later {
    std::int64_t time;
    Option option;
  };
  /// One actor's entries from `first` to `entry`, from which no match has a greater value.
  struct Start {
    double value;
    std::int64_t time;  // Of `entry`.
    std::size_t entry;
    std::size_t first;
  };
  /// By actor and first position, how far each hit reaches.
  using Taken = std::map<std::pair<storage::LabelCode, storage::Position>, storage::Position>;

  /// The entries are one actor's, and all that start by `until`. Events that reach `barrier` take
  /// no part.
  void align(storage::RowRange entries, std::int64_t until, storage::Position barrier);
  void align_by_slots(storage::RowRange entries);
  void align_before(std::size_t start, storage::Position barrier);
  [[nodiscard]] auto worse() const;  // Orders starts.
  void wait(double value, std::size_t first, std::size_t end);
  [[nodiscard]] Rank rank_of(std::size_t entry) const;
  [[nodiscard]] bool is_sound(std::size_t start, storage::Position barrier) const;
  [[nodiscard]] SequenceMatch match_from(std::size_t start, storage::Position& reach) const;

  const SequenceQuestion& question_;
  Calendar& calendar_;
  std::span<Leaf* const> leaves_;
  std::size_t steps_;
  std::vector<Entry> entries_;  // By actor, then by position.
  std::vector<State> next_;     // By state.
  /// By step, the options among later steps, from the furthest and best to the nearest.
  std::vector<std::vector<Later>> later_;
  std::vector<std::int64_t> untils_;  // By pass.
  std::vector<Start> starts_;         // A heap, while hits are taken.
  std::vector<Rank> best_starts_;
};

}  // namespace stemdb::query
