// Simulates a working week in the lobby of an office, and stores it.
#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "io/text/text.h"
#include "stemdb/store.h"
#include "tools/demo/demo.h"

namespace stemdb::tools {
namespace {

using namespace std::chrono_literals;

struct Landmark {
  const char* name;
  int x;
  int y;
};

constexpr Landmark door{"door", 20, 150};
constexpr Landmark desk{"desk", 190, 40};
constexpr Landmark kiosk{"kiosk", 150, 160};
constexpr Landmark sofa{"sofa", 200, 260};
constexpr Landmark lift{"lift", 360, 140};
constexpr std::array landmarks{door, desk, kiosk, sofa, lift};

// One event per person and second. It uses the generator's own output, which is the same
// everywhere, as that of the standard distributions is not.
class Lobby {
 public:
  void simulate_day(Time midnight) {
    for (int person = 1; person <= 24; ++person) {
      const Labels who{"p" + std::to_string(person)};
      cross(who, midnight + 8h + below(5400) * 1s, door, lift);
      const Time lunch = midnight + 12h + below(3600) * 1s;
      cross(who, lunch, lift, door);
      cross(who, lunch + 40min, door, lift);
      cross(who, midnight + 16h + below(7200) * 1s, lift, door);
    }
  }

  void meet(const Labels& who, Time time, const Landmark& place, const char* activity) {
    for (const std::string& person : who) {
      clock_ = time - 25s;
      walk({person}, door, place);
    }
    clock_ = time;
    stay(who, place, activity, 20);
    walk({who.back()}, place, door, "running");
  }

  std::vector<Event> take_events() {
    std::stable_sort(events_.begin(), events_.end(),
                     [](const Event& a, const Event& b) { return a.time < b.time; });
    return std::move(events_);
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }

  void cross(const Labels& who, Time time, const Landmark& from, const Landmark& to) {
    clock_ = time;
    const int errand = below(5);
    if (errand > 2) return walk(who, from, to);
    const Landmark& stop = errand == 0 ? desk : errand == 1 ? kiosk : sofa;
    walk(who, from, stop);
    stay(who, stop, errand == 0 ? "talking" : errand == 1 ? "browsing" : "resting", 20 + below(60));
    walk(who, stop, to);
  }

  void walk(const Labels& who, const Landmark& from, const Landmark& to,
            std::string_view activity = "walking") {
    const int steps = activity == "running" ? 6 : 20;
    for (int step = 0; step < steps; ++step) {
      record(who, activity, from.x + (to.x - from.x) * step / steps,
             from.y + (to.y - from.y) * step / steps);
    }
  }

  void stay(const Labels& who, const Landmark& place, std::string_view activity, int seconds) {
    for (int second = 0; second < seconds; ++second) record(who, activity, place.x, place.y);
  }

  void record(const Labels& who, std::string_view activity, int x, int y) {
    x += below(13) - 6;
    y += below(13) - 6;
    Event& event = events_.emplace_back(clock_);
    event.set("objects", who).set("activity", std::string{activity});
    event.set("position", {static_cast<double>(x), static_cast<double>(y)});
    for (const Landmark& landmark : landmarks) {
      if (std::hypot(x - landmark.x, y - landmark.y) < 40.5) {
        event.set("landmark", std::string{landmark.name});
      }
    }
    clock_ += 1s;
  }

  std::mt19937 random_{2017};
  Time clock_{};
  std::vector<Event> events_;
};

}  // namespace

void lobby_chapter(const Demo& demo) {
  constexpr Time monday = std::chrono::sys_days{2017y / 1 / 2};
  Lobby lobby;
  for (int day = 0; day < 5; ++day) lobby.simulate_day(monday + day * 24h);
  lobby.meet({"p3", "p7"}, monday + 10h + 12min, kiosk, "fighting");
  lobby.meet({"p7", "p12"}, monday + 48h + 15h + 40min, sofa, "fighting");
  lobby.meet({"p5", "p7"}, monday + 72h + 11h + 5min, desk, "fighting");
  lobby.meet({"p19"}, monday + 24h + 23h + 30min, desk, "browsing");
  const std::vector<Event> events = lobby.take_events();

  Schema schema;
  schema.add(Channel::set("objects")).add(Channel::symbol("activity"));
  schema.add(Channel::vector("position", 2, {384, 288})).add(Channel::symbol("landmark"));
  Store::open(demo.lobby, schema).append(events);
  Demo::say("A simulated camera watched 24 people cross a lobby for a week, and stored " +
            io::counted(events.size(), "event") + ".");
}

}  // namespace stemdb::tools
