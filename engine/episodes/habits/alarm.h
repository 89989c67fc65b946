// When a stay has lasted too long. docs/models.md gives the rule.
#pragma once

#include "engine/episodes/habits/habits.h"

namespace stemdb::engine::episodes {

/// That nothing follows the symbol, or 0 if that is rare enough to be worth an alarm.
double chance_of_ending(const Habit& habit);

/// How long one stay may be expected to last.
class Patience {
 public:
  Patience() = default;
  /// `any` is of the stays of all symbols, which a `stray_share` of this one's may take after. It
  /// must outlive this.
  Patience(Spread own, const Spread& any, double stray_share);

  /// Empty for a symbol that was never seen.
  [[nodiscard]] const Spread& own() const { return own_; }
  [[nodiscard]] const Spread& usual() const { return own_.empty() ? *any_ : own_; }
  /// Of lasting so many seconds or more, or of seeming to because all is `over`.
  [[nodiscard]] double chance(double length, double over = 0) const;
  /// If all time were spent in such stays, the seconds in which one would last so long. It is 0 for
  /// a length that is not among the longest twentieth.
  [[nodiscard]] double rarity(double length, double over = 0) const {
    return length > long_ ? mean_ / chance(length, over) : 0;
  }

 private:
  Spread own_{0};
  const Spread* any_ = nullptr;
  double stray_share_ = 0;
  double mean_ = 0;
  double long_ = 0;
};

/// For one actor's stays of one variable. The habits must outlive it.
class Alarm {
 public:
  Alarm(const Habits& own, const Habits& everybody, std::uint8_t variable, double between_alarms);

  /// The code is empty for a label that the script never saw. The result must not outlive this.
  [[nodiscard]] Patience patience(std::optional<LabelCode> code, double hour) const;
  [[nodiscard]] bool goes_off(const Patience& patience, double length, double over = 0) const {
    return patience.rarity(length, over) > threshold_;
  }

 private:
  [[nodiscard]] const Spread& any_at(double hour) const;
  [[nodiscard]] double find_threshold(double between_alarms) const;
  [[nodiscard]] double slowness() const;

  const Habits& own_;
  const Habits& everybody_;
  std::uint8_t variable_;
  std::vector<Spread> any_;  // For each hour, or one for all without a clock.
  double stray_share_ = 0;
  double threshold_ = 0;
};

}  // namespace stemdb::engine::episodes
