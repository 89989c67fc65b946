#include "bench/events/lobby.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace stemdb::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t visit_seconds = 30;
constexpr Time first_day = std::chrono::sys_days{2017y / 1 / 1};

struct Sighting {
  Time time;
  std::uint32_t person;
  std::uint32_t activity;
  double x;
  double y;
};

Batch empty_batch(const LobbyStyle& style) {
  Batch batch{.columns = {{"person"}, {"activity"}, {"position"}, {"landmark"}}};
  for (std::uint32_t i = 0; i < style.people; ++i)
    batch.columns[who].labels.push_back("p" + std::to_string(i));
  batch.columns[activity].labels = {"walking", "waiting", "browsing", "meeting",
                                    "sitting", "running", "dropping", "fighting"};
  for (int i = 0; i < 9; ++i) batch.columns[landmark].labels.push_back("zone" + std::to_string(i));
  return batch;
}

void add_visit(Time day, const LobbyStyle& style, std::mt19937_64& random,
               std::vector<Sighting>& out) {
  const auto uniform = [&] { return static_cast<double>(random() >> 11) * 0x1p-53; };
  const auto some_activity = [&] {
    static constexpr std::array cumulative{0.40, 0.60, 0.75, 0.85, 0.93, 0.97, 0.99};
    return static_cast<std::uint32_t>(
        std::upper_bound(cumulative.begin(), cumulative.end(), uniform()) - cumulative.begin());
  };
  Sighting at{day + std::chrono::seconds{random() % (86'400 - visit_seconds)},
              static_cast<std::uint32_t>(random() % style.people), some_activity(),
              uniform() * (lobby_width - 1), uniform() * (lobby_height - 1)};
  double east = uniform() * 12 - 6;
  double south = uniform() * 12 - 6;
  const auto walk = [&](double& place, double& pace, double limit) {
    pace += uniform() * 2 - 1;
    if (place + pace < 0 || place + pace > limit - 1) pace = -pace;
    place += pace;
  };
  for (std::size_t second = 0; second < visit_seconds; ++second, at.time += 1s) {
    Sighting& seen = out.emplace_back(at);
    const Duration jitter{random() % 1'000'000};
    if (style.precise) seen.time += jitter;
    seen.x = style.precise ? static_cast<float>(at.x) : std::round(at.x);
    seen.y = style.precise ? static_cast<float>(at.y) : std::round(at.y);
    walk(at.x, east, lobby_width);
    walk(at.y, south, lobby_height);
    if (uniform() < 0.03) at.activity = some_activity();
  }
}

/// Calls `visit` after adding each day to `batch`.
void simulate(std::size_t days, const LobbyStyle& style, Batch& batch,
              const std::function<void()>& visit) {
  std::mt19937_64 random{2017};
  std::vector<Sighting> sightings;
  EventId id = 0;
  for (std::size_t day = 0; day < days; ++day) {
    sightings.clear();
    while (sightings.size() < events_per_day)
      add_visit(first_day + std::chrono::days{day}, style, random, sightings);
    std::stable_sort(sightings.begin(), sightings.end(),
                     [](const auto& a, const auto& b) { return a.time < b.time; });
    for (const Sighting& seen : sightings) {
      batch.ids.push_back(++id);
      batch.times.push_back(seen.time);
      batch.columns[who].codes.push_back(seen.person);
      batch.columns[activity].codes.push_back(seen.activity);
      batch.columns[position].numbers.insert(batch.columns[position].numbers.end(),
                                             {seen.x, seen.y});
      batch.columns[landmark].codes.push_back(
          static_cast<std::uint32_t>(seen.x * 3 / lobby_width) +
          3 * static_cast<std::uint32_t>(seen.y * 3 / lobby_height));
    }
    visit();
  }
}

}  // namespace

Schema lobby_schema() {
  return Schema{}
      .add(Channel::symbol("person"))
      .add(Channel::symbol("activity"))
      .add(Channel::vector("position", 2, {lobby_width, lobby_height}))
      .add(Channel::symbol("landmark"));
}

void simulate_lobby(std::size_t days, const LobbyStyle& style,
                    const std::function<void(const Batch&)>& visit) {
  Batch batch = empty_batch(style);
  simulate(days, style, batch, [&] {
    visit(batch);
    batch.ids.clear();
    batch.times.clear();
    for (BatchColumn& column : batch.columns) {
      column.codes.clear();
      column.numbers.clear();
    }
  });
}

Batch simulate_lobby(std::size_t days, const LobbyStyle& style) {
  Batch batch = empty_batch(style);
  simulate(days, style, batch, [] {});
  return batch;
}

IntegerRow integer_row(const Batch& events, std::size_t row) {
  const double* place = &events.columns[position].numbers[2 * row];
  return {seconds_of(events.times[row]),       events.columns[who].codes[row],
          events.columns[activity].codes[row], static_cast<std::int64_t>(place[0]),
          static_cast<std::int64_t>(place[1]), events.columns[landmark].codes[row]};
}

Batch pick_rows(const Batch& events, std::span<const std::uint32_t> rows) {
  Batch picked;
  for (const std::uint32_t row : rows) picked.times.push_back(events.times[row]);
  for (const BatchColumn& column : events.columns) {
    BatchColumn& out = picked.columns.emplace_back(
        BatchColumn{.channel = column.channel, .labels = column.labels});
    for (const std::size_t row : rows) {
      if (column.numbers.empty()) {
        out.codes.push_back(column.codes[row]);
      } else {
        out.numbers.insert(out.numbers.end(),
                           {column.numbers[2 * row], column.numbers[2 * row + 1]});
      }
    }
  }
  return picked;
}

}  // namespace stemdb::bench
