// A robot remembers what it sees on its rounds, and is asked where it last saw the keys.
#include <stemdb/store.h>
#include <stemdb/syntax.h>

#include <iostream>

using namespace std::chrono_literals;
using stemdb::Channel;
using stemdb::Cue;
using stemdb::Event;

int main(int argc, char** argv) try {
  stemdb::Schema schema;
  schema.add(Channel::set("objects")).add(Channel::symbol("room"));
  schema.add(Channel::vector("position", 2, {10.0}));  // Metres. Nothing matches from 10 m away.
  auto store = stemdb::Store::open(argc > 1 ? argv[1] : "robot.stem", schema);

  const stemdb::Time morning = std::chrono::sys_days{2025y / 3 / 14} + 8h;
  const auto see = [&](stemdb::Duration after, const char* room, double x, double y,
                       const stemdb::Labels& objects) {
    store.append(
        Event{morning + after}.set("room", room).set("position", {x, y}).set("objects", objects));
  };
  see(0min, "hall", 0.5, 1.0, {"keys", "umbrella"});
  see(20min, "kitchen", 4.0, 2.5, {"mug", "phone"});
  see(95min, "kitchen", 4.5, 3.0, {"keys", "mug"});
  see(3h, "study", 8.0, 6.5, {"keys", "laptop"});
  see(4h, "hall", 0.5, 1.0, {"umbrella"});

  const auto ask = [&](const char* question, Cue cue) {
    std::cout << question << '\n';
    const auto hits = store.recall(cue.top(1));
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
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
