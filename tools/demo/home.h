// A simulated person's days at home, with three levels of goals above each action.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "stemdb/episode_types.h"
#include "stemdb/event.h"
#include "stemdb/schema.h"

namespace stemdb::tools {

/// The same seed gives the same days everywhere.
class Home {
 public:
  enum class Oddity {
    none,
    leak,       ///< Actions and goals that no other day has.
    sleepless,  ///< The usual supper, at three in the morning.
    muddled,    ///< The usual tasks, with their actions in reverse order.
  };

  /// The symbol channels `part`, `activity`, `task` and `action`.
  static Schema schema();
  static EpisodeLayout layout();

  explicit Home(std::uint64_t seed = 1) : random_(seed) {}

  std::vector<Event> day(Time midnight, Oddity oddity = Oddity::none);

 private:
  bool chance(int percent) { return static_cast<int>(random_() % 100) < percent; }
  /// Stretches the latest action until about `time`.
  void wait_until(Time time);
  void perform(const char* part, const char* activity, const char* task);
  void sup(const char* part);

  std::mt19937_64 random_;
  std::vector<Event> events_;
  Time clock_{};
  bool muddled_ = false;
};

}  // namespace stemdb::tools
