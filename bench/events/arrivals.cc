// The same year, arriving in awkward ways.
#include <fmt/chrono.h>
#include <fmt/os.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "bench/events/sections.h"

namespace stemdb::bench {
namespace {

using Order = std::vector<std::uint32_t>;

void report(const Setup& setup, const std::string& name, const std::filesystem::path& path,
            double microseconds) {
  const Store store = Store::open(path);
  const Info info = store.info();
  const auto questions = ask_about(store, full_cue, true, setup.scaled(300));
  expect_pruning_exact(path, cues_of(questions));
  const Timing hour = time_each(questions.size(), [&](std::size_t i) {
    const Time start = questions[i].time.value_or(Time{});
    store.between(start, start + std::chrono::hours{1}).next_batch();
  });
  print_row({name, duration(microseconds), per_event(info.file_bytes, info.events),
             show(time_cues(store, cues_of(questions))),
             show(time_cues(store, cues_of(ask_about(store, label_cue, true, questions.size())))),
             show(hour)});
}

void arrive(const Setup& setup, const std::string& name, const Batch& events, const Order& order,
            std::size_t commits) {
  const auto path = setup.new_store("arrivals");
  Store store = Store::open(path, lobby_schema());
  double elapsed = 0;
  for (std::size_t i = 0; i < commits; ++i) {
    const std::size_t first = order.size() * i / commits;
    const Batch batch = pick_rows(
        events, std::span{order}.subspan(first, order.size() * (i + 1) / commits - first));
    elapsed += microseconds_for([&] { store.append(batch); });
  }
  report(setup, name, path, elapsed);
}

template <class KeyOf>
Order ordered_by(std::size_t count, KeyOf key_of) {
  std::vector<std::pair<std::int64_t, std::uint32_t>> keyed(count);
  for (std::uint32_t row = 0; row < count; ++row) keyed[row] = {key_of(row), row};
  std::sort(keyed.begin(), keyed.end());
  Order order(count);
  std::transform(keyed.begin(), keyed.end(), order.begin(),
                 [](const auto& entry) { return entry.second; });
  return order;
}

void import_csv(const Setup& setup, const Batch& events) {
  const auto csv = setup.choices.folder / "year.csv";
  auto out = fmt::output_file(csv.string());
  out.print("time,person,activity,x,y,landmark\n");
  for (std::size_t row = 0; row < events.times.size(); ++row) {
    const auto [seconds, person, doing, x, y, zone] = integer_row(events, row);
    out.print("{:%FT%T}Z,{},{},{},{},{}\n", fmt::gmtime(seconds),
              events.columns[who].labels[person], events.columns[activity].labels[doing], x, y,
              events.columns[landmark].labels[zone]);
  }
  out.close();
  const auto path = setup.new_store("arrivals");
  report(setup,
         fmt::format("{} MB of CSV through the command, with no schema",
                     std::filesystem::file_size(csv) / 1'000'000),
         path, microseconds_for([&] {
           Child{{STEMDB_CLI, "import", path, csv}}.finish();
         }));
  std::filesystem::remove(csv);
}

}  // namespace

void measure_arrivals(Setup& setup) {
  print_table("A year's events, by how they arrive",
              {"Arrival", "Writing", "Bytes an event", "Full cue", "Person, activity", "One hour"});
  const Batch& year = setup.year();
  const std::size_t count = year.times.size();
  std::mt19937_64 random{4};
  Order in_time(count);
  std::iota(in_time.begin(), in_time.end(), 0);
  arrive(setup, "In order, a commit a day", year, in_time, setup.days());
  Order shuffled = in_time;
  std::shuffle(shuffled.begin(), shuffled.end(), random);
  arrive(setup, "Shuffled, one commit", year, shuffled, 1);
  const auto when_sent = [&](std::uint32_t row) {
    return seconds_of(year.times[row]) + (random() % 100 == 0 ? 30 * 86'400 : 0);
  };
  arrive(setup, "1% a month late, a commit a day", year, ordered_by(count, when_sent),
         setup.days());
  const auto source = [&](std::uint32_t row) { return year.columns[who].codes[row] % 10; };
  arrive(setup, "Ten sources, one after another", year, ordered_by(count, source), 10);

  Batch crowd = pick_rows(year, in_time);
  crowd.columns[who].labels.resize(setup.scaled(1'000'000));
  for (std::size_t i = 0; i < crowd.columns[who].labels.size(); ++i)
    crowd.columns[who].labels[i] = "p" + std::to_string(i);
  for (std::uint32_t& code : crowd.columns[who].codes)
    code = random() % crowd.columns[who].labels.size();
  arrive(setup, fmt::format("Each event by any of {} people", crowd.columns[who].labels.size()),
         crowd, in_time, 1);
  import_csv(setup, year);
}

}  // namespace stemdb::bench
