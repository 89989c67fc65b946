// Deleting: a rolling window whose labels and nodes turn over, and one event among many.
#include <fmt/core.h>

#include "bench/events/sections.h"
#include "stemdb/upkeep.h"

namespace stemdb::bench {

void measure_window(Setup& setup) {
  constexpr int window = 30;
  constexpr int each_day = 300;
  print_table("A window of 30 days, each with 300 new labels and nodes",
              {"Day", "File", "Deleting the oldest day"});
  Store store =
      Store::open(setup.new_store("window"), Schema{}
                                                 .add(Channel::symbol("ticket"))
                                                 .add(Channel::number("at", {1}))
                                                 .add(Field{"kind", {"ticket", "at"}, {1}}));
  const int days = std::max(static_cast<int>(setup.scaled(1000)), 200);
  std::vector<double> samples;
  for (int day = 1; day <= days; ++day) {
    std::vector<Event> events;
    for (int i = day * each_day; i < (day + 1) * each_day; ++i)
      events.push_back(Event{Time{std::chrono::days{day}}}
                           .set("ticket", fmt::format("ticket {}", i))
                           .set("at", i));
    store.append(events);
    const Selection oldest{{earliest_time, Time{std::chrono::days{day - window}}}};
    samples.push_back(microseconds_for([&] { delete_events(store, {.selection = oldest}); }));
    if (day != 100 && day != days) continue;
    print_row({std::to_string(day),
               fmt::format("{:.1f} MB", static_cast<double>(store.info().file_bytes) / 1e6),
               show(Timing::of({samples.end() - 50, samples.end()}))});
  }

  print_table("Deleting one event", {"Among", "Time"});
  const auto path = setup.new_store("window-year");
  import_lobby(path, setup.days());
  Store year = Store::open(path);
  EventId id = 0;
  print_row({std::to_string(year.size()), show(time_each(5, [&](std::size_t) {
               delete_events(year, {.ids = {id += 50'000}});
             }))});
}

}  // namespace stemdb::bench
