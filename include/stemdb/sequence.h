// Cues for several events in a row. docs/score.md defines how they are matched.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "stemdb/cue.h"

namespace stemdb {

/// What to compare with an example. By default that is all it has but text, and but channels that
/// only number the rows. A span that has a geo channel is compared by that alone, unless `per` is
/// set.
struct Likeness {
  std::vector<std::string> only{};  ///< Channels, fields, `time` or `time_of_day`.
  std::vector<std::string> without{};
};

struct Sequence {
  std::vector<Cue> steps{};  ///< How each shapes its own hits, such as `top`, is ignored.
  /// A symbol, set or field. The events of a match share a label there.
  std::optional<std::string> by{};
  /// The longest pause from the end of one matched event, or its time, to the start of the next.
  std::optional<Duration> gap{};
  std::optional<CalendarPeriod> per{};  ///< The events of a match start in one such period.
  std::size_t next = 0;                 ///< How many of the events that follow a hit to give.

  /// In place of steps: the events that start in this span are the example, and are no hits.
  std::optional<Interval> like_span{};
  /// The example's label in `by`. It is needed if the filters on that channel leave several.
  std::optional<std::string> actor{};
  Likeness likeness{};
};

struct SequenceHit {
  double score = 0;
  std::optional<std::string> label{};       ///< In `by`.
  Time time{};                              ///< Of its first event.
  Time end{};                               ///< The latest start or end of its events.
  std::vector<std::optional<Hit>> steps{};  ///< Empty where a step was missed.
  /// Those after its last event that have its label and pass the filters, in time order.
  std::vector<Event> next{};
};

}  // namespace stemdb
