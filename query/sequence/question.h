// A sequence as the search takes it, and the matches that it finds.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "query/plan/rank.h"
#include "query/source/label_source.h"
#include "query/source/span.h"
#include "stemdb/cue.h"
#include "storage/catalog/label_texts.h"

namespace stemdb::query {

/// The label of every event, where a sequence is by no channel.
inline constexpr storage::LabelCode any_actor = 0;

struct SequenceQuestion {
  /// The events of one actor that start in a span.
  struct Example {
    storage::LabelCode actor = any_actor;
    Span span{};
  };

  std::vector<Cue> steps{};
  Cue cue{};  ///< Its filters, and how it shapes the hits.
  std::optional<LabelSource> by{};
  std::int64_t gap = 0;
  std::optional<CalendarPeriod> per{};
  /// If given, time is cut into slots of this length, and a match's events start in its first slot
  /// or the two after it. A limit on the exact length would need an alignment for every start.
  std::optional<std::int64_t> slot{};
  /// Its events take part in no match. With one, an event may match several steps in a row.
  std::optional<Example> example{};

  /// The latest start of an event in a match that starts at `time`, as far as the slots say.
  [[nodiscard]] std::int64_t last_in_slots(std::int64_t time) const {
    constexpr std::int64_t origin = earliest_time.time_since_epoch().count();
    return slot ? time - (time - origin) % *slot + 3 * *slot - 1 : INT64_MAX;
  }
};

/// An event that may take part in a match, under one of its labels.
struct Candidate {
  storage::Position position{};
  std::int64_t last_moment = 0;
  storage::LabelCode actor = any_actor;
  std::uint16_t label_place = 0;  ///< In its set.
  std::uint16_t row = 0;

  /// An event ends just before those that start as it ends.
  [[nodiscard]] storage::Position reach() const {
    return last_moment > position.time ? storage::Position{last_moment, 0} : position;
  }
};

struct SequenceMatch {
  struct Step {
    std::size_t step;
    storage::Position position;
    storage::RowAddress address;
  };

  Rank rank{};  ///< The sum of the steps' scores, and the first event.
  storage::LabelCode actor = any_actor;
  std::vector<Step> steps{};  ///< Those that were not missed.
};

}  // namespace stemdb::query
