// A robot records its rounds and finds the keys. docs/start-robot.md walks through it.
#include <stemdb/nodes.h>
#include <stemdb/recorder.h>
#include <stemdb/syntax.h>

#include <cmath>
#include <iostream>

using namespace std::chrono_literals;
using namespace stemdb;

struct Stop {
  const char* room;
  double x;
  double y;
  Labels objects;
};

int main(int argc, char** argv) try {
  const Schema schema{
      {Channel::symbol("room"), Channel::set("objects"), Channel::vector("position", 2)}};
  Store store = Store::open(argc > 1 ? argv[1] : "robot.stem", schema);

  Recorder recorder{store};
  const std::vector<Stop> round{{"hall", 0.5, 1.0, {"keys", "umbrella"}},
                                {"kitchen", 4.0, 2.5, {"mug", "phone"}},
                                {"kitchen", 4.5, 3.0, {"keys", "mug"}},
                                {"study", 8.0, 6.5, {"keys", "laptop"}},
                                {"hall", 0.5, 1.0, {"umbrella"}}};
  Time time = std::chrono::sys_days{2025y / 3 / 14} + 8h;
  for (const Stop& stop : round) {
    for (int tick = 0; tick < 6000; ++tick, time += 10ms) {
      Event event{time};
      event.set("room", stop.room).set("position", {stop.x + std::sin(tick) / 10, stop.y});
      if (tick == 0) event.set("objects", stop.objects);
      recorder.append(event);
    }
  }
  std::cout << "I remember " << recorder.size() << " moments.\n";

  const auto ask = [&](const char* question, Cue cue) {
    std::cout << question << '\n';
    for (const Hit& hit : recorder.recall(cue.top(1))) {
      std::cout << "  " << hit.event.label("room") << ", " << Zone{}.format(hit.event.time);
      for (const Match& match : hit.matches) {
        std::cout << ", " << match.channel << ' ' << std::lround(100 * match.similarity) << '%';
      }
      std::cout << '\n';
    }
  };
  ask("Where did you last see my keys?", Cue{}.is("objects", "keys"));
  ask("Weren't they next to the mug, in the bedroom?",
      Cue{}.is("objects", "keys").is("objects", "mug").is("room", "bedroom"));
  ask("Have they been near the front door?",
      Cue{}.near("position", {0.0, 0.0}).where(Cue{}.is("objects", "keys")));

  recorder.close();

  if (store.schema().find_field("place") == nullptr)
    store.add_field({.name = "place", .channels = {"position", "room"}});
  const Nodes places{store, "place"};
  std::cout << "I know " << places.size() << " places.\n";
  const Completion kitchen = places.complete(Cue{}.is("room", "kitchen"));
  const Range x = std::get<Box>(kitchen.extents.at("position"))[0];
  std::cout << "The kitchen runs from x = " << x.low << " to " << x.high << ".\n";

  Store smith = Store::in_memory({.channels = {Channel::symbol("act")}, .zone = simulated_zone});
  smith.append(Event{from_seconds(12.5)}.set("act", "eat"));
  smith.append(Event{from_seconds(90000)}.set("act", "trade"));
  const Event then = smith.recall(Cue{}.at(from_seconds(89000)))[0].event;
  std::cout << "At " << to_seconds(then.time) << " s I chose to " << then.label("act") << ".\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
