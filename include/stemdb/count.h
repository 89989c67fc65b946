// Counting events by their labels and by the calendar. docs/cli.md has the rules.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "stemdb/cue.h"

namespace stemdb {

struct Counting {
  /// A filter on `time` also cuts off the parts of events that lie outside it.
  Cue where{};
  /// Symbols, sets and fields. An event counts under each label of a set.
  std::vector<std::string> by{};
  std::optional<CalendarPeriod> per{};
  std::optional<std::string> zone{};  ///< Whose calendar that is, if not the store's.
  std::vector<std::string> of{};      ///< Numbers, or `_duration` in seconds.
  /// An event without an end covers no time. With this it lasts until the next event that shares a
  /// label of that channel, or for "*" the next of all, whether that passes the filters or not. The
  /// filters see that end.
  std::optional<std::string> until_next{};
  std::optional<Duration> gap{};   ///< The longest that `until_next` makes an event last.
  std::optional<std::size_t> k{};  ///< Only so many groups, those with the most events first.
};

/// Of the values that a group's events have. The mean of angles is the direction of their sum.
struct Summary {
  double least = 0;
  double mean = 0;
  double greatest = 0;
  bool operator==(const Summary&) const = default;
};

/// Groups come in order of their labels, and then of their periods.
struct Group {
  /// One for each of `by`, and empty for events without a label there. A node's is its id.
  std::vector<std::optional<std::string>> labels{};
  std::optional<Time> period{};  ///< Its start.
  /// Those that start in the period. One that lasts into later periods gives them only its time.
  std::uint64_t events = 0;
  /// For how long any of its events was going on. Empty if none has an end.
  std::optional<Duration> covered{};
  Time first{};
  Time last{};                               ///< The latest start or end.
  std::vector<std::optional<Summary>> of{};  ///< One for each of `of`.
  bool operator==(const Group&) const = default;
};

}  // namespace stemdb
