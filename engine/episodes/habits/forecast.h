// Which symbol an actor has next, pauses aside, by counts. Starting from each symbol's share, each
// cue multiplies by (how often it came + k) / (how often it was expected to + k). The cues are the
// latest symbol, the time of day at which that started, the two together, and how lately the symbol
// came.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "engine/episodes/habits/habits.h"

namespace stemdb::engine::episodes {

/// An episode's symbols so far, without its pauses.
class Recent {
 public:
  void add(ValueId symbol, std::size_t period) {
    latest_ = symbol;
    period_ = period;
    positions_[symbol] = ++count_;
  }

  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] ValueId latest() const { return latest_; }
  [[nodiscard]] std::size_t period() const { return period_; }
  /// For each symbol, 0 if it has not come, and otherwise a class of how many steps ago it did.
  [[nodiscard]] std::vector<std::uint8_t> lateness(std::size_t symbols) const;

 private:
  ValueId latest_ = unseen_value;
  std::size_t period_ = 0;
  std::size_t count_ = 0;
  std::map<ValueId, std::size_t> positions_;
};

/// Its arguments must outlive it.
class Forecast {
 public:
  Forecast(const Script& script, const Habits& habits);

  /// A probability for each symbol. `left_out` is a successor that the counts hold, and that they
  /// are to do without once.
  [[nodiscard]] std::vector<double> next(const Recent& recent,
                                         std::optional<ValueId> left_out = {}) const;

 private:
  using Periods = std::array<double, storage::periods_per_day>;

  [[nodiscard]] std::span<const storage::Succession> cases(ValueId latest) const;
  // By the first cue alone.
  [[nodiscard]] std::vector<double> after(ValueId latest, std::optional<ValueId> left_out) const;

  bool may_repeat_;
  bool has_clock_;
  // All of these are by symbol.
  std::vector<const Habit*> habits_;  // Null for a pause, and if the actor never had it.
  std::vector<double> counts_;        // How often it came next, or 0 if it never can.
  std::vector<Periods> came_;         // Likewise, by the period,
  std::vector<Periods> expected_;     // and how often the first cue expected it to.
};

/// One change from a symbol to the next.
struct Change {
  const Recent& recent;
  std::size_t step;  ///< At which the latest of those started.
  ValueId next;
};

/// Visits those of a translated trace.
void for_each_change(const Trace& trace, query::LocalClock* clock,
                     const std::function<void(const Change&)>& visit);

/// Adds to each symbol's habit what follows it, and after what pause.
void learn_successors(const Script& script, std::span<const Lesson> lessons,
                      query::LocalClock* clock, Habits& habits);

/// Evenly spaced lessons with about so many steps in all.
std::vector<Lesson> some_lessons(std::span<const Lesson> lessons, std::size_t steps);

}  // namespace stemdb::engine::episodes
