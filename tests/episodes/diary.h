// A store of events that are written as a diary would, as a doctest fixture.
#pragma once

#include "tests/episodes/month.h"

namespace stemdb::testing {

struct Diary {
  ~Diary() { check_intact(store); }

  /// Times count from the day's midnight.
  Event event(int day, Duration from, std::optional<Duration> to) const {
    Event event{midnight(day) + from};
    if (to) event.end = midnight(day) + *to;
    if (!who.empty()) event.set("who", who);
    return event;
  }
  void add(int day, Duration from, std::optional<Duration> to, const char* act) {
    store.append(event(day, from, to).set("act", act));
  }

  /// Asleep until about seven, three meals, and asleep again from 22:30 to midnight.
  void add_usual_days(int first, int last) {
    for (int day = first; day <= last; ++day) {
      const Duration late = day * 7 % 20 * 1min;
      const std::vector<std::pair<Duration, const char*>> starts{{0h, "sleep"},
                                                                 {7h + late, "toilet"},
                                                                 {7h + 30min, "breakfast"},
                                                                 {8h + late, "tv"},
                                                                 {12h, "lunch"},
                                                                 {12h + 30min + late, "tv"},
                                                                 {18h - late, "dinner"},
                                                                 {18h + 40min, "tv"},
                                                                 {22h + 30min, "sleep"},
                                                                 {24h, ""}};
      for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
        add(day, starts[i].first, starts[i + 1].first, starts[i].second);
      }
    }
  }

  [[nodiscard]] EpisodeInfo on(int day) const {
    const auto found =
        episodes.list({days(day, day), who.empty() ? std::nullopt : std::optional{who}});
    REQUIRE(found.size() == 1);
    return found.front();
  }

  /// Each step's hour and labels, with - for none.
  [[nodiscard]] std::string told(int day) const {
    std::string text;
    for (const RecalledStep& step : episodes.reconstruct(on(day).id).steps) {
      text += (text.empty() ? "" : " ") + std::to_string((step.from - midnight(day)) / 1h) + ":";
      for (const Recalled& goal : step.goals) text += goal.label.value_or("-") + "/";
      text += step.symbol.label.value_or("-");
    }
    return text;
  }

  static inline const Recipe faithful{.exact = true, .tolerance = 0s};

  std::string who;
  Store store =
      Store::in_memory(Schema{.channels = {Channel::symbol("who"), Channel::symbol("top"),
                                           Channel::symbol("goal"), Channel::symbol("act")}});
  Episodes episodes{store};
};

}  // namespace stemdb::testing
