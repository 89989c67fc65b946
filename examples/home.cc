// A home learns how its days go, consolidates a month, and lists the days that were odd.
#include <stemdb/episodes.h>
#include <stemdb/syntax.h>

#include <iostream>
#include <random>

using namespace std::chrono_literals;
using stemdb::Channel;

namespace {

// Thirty days that differ by a few minutes, but for the 23rd and the 27th.
void live_through_june(stemdb::Store& store) {
  std::mt19937 random{1};
  auto writer = store.write();
  for (int day = 1; day <= 30; ++day) {
    const auto happen = [&](stemdb::Duration clock, const char* activity, const char* sensor) {
      const stemdb::Time time = std::chrono::sys_days{2025y / 6 / day} + clock;
      const auto delay = std::chrono::minutes{random() % 10};
      writer.append(stemdb::Event{time + delay}.set("activity", activity).set("sensor", sensor));
    };
    happen(7h, "washing", "shower");
    happen(7h + 30min, "breakfast", "kettle");
    if (day == 23) {
      happen(9h, "mopping", "leak alarm");
      happen(11h, "plumber", "doorbell");
    } else {
      happen(8h + 30min, "out", "front door");
    }
    happen(18h, "dinner", "stove");
    if (day == 27) happen(19h, "party", "doorbell");
    happen(20h, "resting", "sofa");
    happen(23h, "sleeping", "bed");
  }
  writer.commit();
}

}  // namespace

int main(int argc, char** argv) try {
  stemdb::Schema schema;
  schema.add(Channel::symbol("activity")).add(Channel::symbol("sensor"));
  auto store = stemdb::Store::open(argc > 1 ? argv[1] : "home.stem", schema);
  live_through_june(store);

  // Learn from the first three weeks. Then keep, of every day, what that script cannot guess.
  stemdb::Episodes episodes{store};
  episodes.learn({.observed = "sensor", .goals = {"activity"}},
                 {.interval = {.to = std::chrono::sys_days{2025y / 6 / 21}}});
  std::cout << "Consolidated " << episodes.consolidate().added << " days. The oddest:\n";

  const stemdb::Zone zone{schema.zone};
  for (const auto& day :
       episodes.list({.order = stemdb::EpisodeQuery::Order::surprise, .limit = 2})) {
    std::cout << zone.format(day.span.from).substr(0, 10) << ':';
    // These come from the script and the day's few mems, not from its events.
    for (const auto& step : episodes.reconstruct(day.id).steps) {
      std::cout << ' ' << step.goals.front().label.value_or("-");
    }
    std::cout << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
