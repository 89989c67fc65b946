// A robot records its rounds from its control loop, and is asked where it last saw the keys.
#include <stemdb/recorder.h>
#include <stemdb/syntax.h>

#include <cmath>
#include <iostream>

using namespace std::chrono_literals;
using stemdb::Channel;
using stemdb::Cue;
using stemdb::Event;

struct Stop {
  const char* room;
  double x;
  double y;
  stemdb::Labels objects;
};

int main(int argc, char** argv) try {
  stemdb::Schema schema;
  schema.add(Channel::set("objects")).add(Channel::symbol("room"));
  schema.add(Channel::vector("position", 2, {10.0}));  // Metres. Nothing matches from 10 m away.
  const auto store = stemdb::Store::open(argc > 1 ? argv[1] : "robot.stem", schema);

  // Its appends do not wait for the disk. It commits once a second, and keeps a year.
  stemdb::Recorder recorder{store, {.retention = {.max_age = std::chrono::days{365}}}};

  // The control loop, at 100 Hz: a minute from each stop to the next.
  const std::vector<Stop> round{{"hall", 0.5, 1.0, {"keys", "umbrella"}},
                                {"kitchen", 4.0, 2.5, {"mug", "phone"}},
                                {"kitchen", 4.5, 3.0, {"keys", "mug"}},
                                {"study", 8.0, 6.5, {"keys", "laptop"}},
                                {"hall", 0.5, 1.0, {"umbrella"}}};
  constexpr std::size_t ticks_per_leg = 6000;
  stemdb::Time time = std::chrono::sys_days{2025y / 3 / 14} + 8h;
  for (std::size_t tick = 0; tick <= (round.size() - 1) * ticks_per_leg; ++tick, time += 10ms) {
    const Stop& last = round[tick / ticks_per_leg];
    const Stop& next = round[(tick / ticks_per_leg + 1) % round.size()];
    const double done = static_cast<double>(tick % ticks_per_leg) / ticks_per_leg;
    Event event{time};
    event.set("position", {std::lerp(last.x, next.x, done), std::lerp(last.y, next.y, done)});
    if (done == 0) event.set("room", last.room).set("objects", last.objects);
    recorder.append(event);
  }
  std::cout << "I remember " << recorder.size() << " moments.\n";

  // Questions see every event, committed or not.
  const auto ask = [&](const char* question, Cue cue) {
    std::cout << question << '\n';
    const auto hits = recorder.recall(cue.top(1));
    if (hits.empty()) std::cout << "  I have seen nothing like that.\n";
    for (const auto& hit : hits) {
      const auto& position = hit.event.vector("position");
      std::cout << "  In the " << hit.event.label("room") << " at (" << position[0] << ", "
                << position[1] << "), " << stemdb::Zone{}.format(hit.event.time) << ", score "
                << hit.score << '\n';
    }
  };
  // Among equal scores the latest comes first.
  ask("Where did you last see my keys?", Cue{}.is("objects", "keys"));
  // The room is wrong, but the rest of the cue outweighs it.
  ask("Weren't they next to the mug, in the bedroom?",
      Cue{}.is("objects", "keys").is("objects", "mug").is("room", "bedroom"));
  // A filter must match in full.
  ask("Have they been anywhere near the front door?",
      Cue{}.near("position", {0.0, 0.0}).where(Cue{}.is("objects", "keys")));
  ask("And my wallet?", Cue{}.is("objects", "wallet"));
  recorder.close();  // Commits the rest, and throws if it cannot.
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
