// Reads the file, whose cells hold no commas or quotes.
#include "bench/episodes/aras.h"

#include <array>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "stemdb/syntax.h"

namespace stemdb::bench {

using namespace std::chrono_literals;

Aras::Aras(const std::filesystem::path& file) {
  std::ifstream in(file);
  std::string line;
  if (!std::getline(in, line) || !line.starts_with("time,resident,activity,sensor")) {
    throw std::runtime_error(file.string() + " is not the ARAS file");
  }
  const Zone utc;
  while (in >> std::ws && std::getline(in, line)) {
    std::istringstream row(line.substr(0, line.find('\r')));
    std::array<std::string, 4> cells;
    for (std::string& cell : cells) std::getline(row, cell, ',');
    Event& event = all_.emplace_back(utc.parse_time(cells[0]));
    event.set("resident", cells[1]).set("activity", cells[2]);
    if (!cells[3].empty()) event.set("sensor", cells[3]);
    events_[cells[1]][day_of(event.time)].push_back(event);
  }
}

Time Aras::midnight(int day) { return std::chrono::sys_days{2013y / 1 / 1} + (day - 1) * 24h; }

Interval Aras::span(int first_day, int last_day) {
  return {midnight(first_day), midnight(last_day + 1) - 1us};
}

int Aras::day_of(Time time) { return static_cast<int>((time - midnight(1)) / 24h) + 1; }

Schema Aras::schema() {
  Schema schema;
  for (const char* name : {"resident", "activity", "sensor"}) schema.add(Channel::symbol(name));
  return schema;
}

EpisodeLayout Aras::activities() { return {.observed = "activity", .actor = "resident"}; }

EpisodeLayout Aras::sensors() {
  return {.observed = "sensor", .goals = {"activity"}, .actor = "resident"};
}

Timeline Aras::truth(const std::string& resident, int day, const EpisodeLayout& layout) const {
  return timeline_of(events_.at(resident).at(day), layout, midnight(day + 1));
}

Store Aras::store(const std::filesystem::path& path) const {
  Store store = path.empty() ? Store::in_memory(schema()) : Store::open(path, schema());
  store.append(all_);
  return store;
}

std::vector<Event> sensors_alone(const std::vector<Event>& day) {
  std::vector<Event> kept;
  for (Event event : day) {
    event.values.erase("activity");
    if (event.has("sensor") && (kept.empty() || kept.back().values != event.values)) {
      kept.push_back(std::move(event));
    }
  }
  return kept;
}

}  // namespace stemdb::bench
