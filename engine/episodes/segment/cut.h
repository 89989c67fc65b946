// The events of one episode, and how they become steps.
#pragma once

#include <optional>
#include <vector>

#include "engine/episodes/segment/row.h"

namespace stemdb::engine::episodes {

struct Cut {
  LabelCode actor = no_label;
  std::vector<Row> rows{};          ///< Those that start in it. Only a day may have none.
  std::vector<Row> carried{};       ///< Those of earlier days that last into it.
  std::optional<Trace::Day> day{};  ///< Empty unless it is a day, and `continuous`.
  std::optional<Time> deadline{};   ///< See Bounds.
  bool is_last = false;             ///< None of its actor's was read after it.
  bool continuous = true;  ///< False for late events of an episode whose other events are gone.

  [[nodiscard]] Time start() const {
    return day && (rows.empty() || !carried.empty()) ? day->span.from : rows.front().position.time;
  }
  [[nodiscard]] bool is_silent() const { return rows.empty() && carried.empty(); }
  [[nodiscard]] bool is_going_on(Time present) const {
    return deadline && start() <= present && present <= *deadline;
  }
  [[nodiscard]] storage::Provenance provenance() const;

  /// An event without an end lasts until the next one, or the end of its day; if the events are not
  /// `continuous`, it takes no time. An event that outlasts a later one resumes after it. A pause
  /// is a step without a symbol. Goals that are events of their own hold over the steps within
  /// them. Throws invalid_argument past the limit on steps.
  [[nodiscard]] Trace trace(const EpisodeLayout& layout) const;
};

}  // namespace stemdb::engine::episodes
