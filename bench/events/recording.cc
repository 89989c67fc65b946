// A robot's control loop: how long an append takes, how much it writes, and how many there can be.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <thread>

#include "bench/events/patrol.h"
#include "bench/events/sections.h"
#include "bench/events/slow_disk.h"
#include "stemdb/recorder.h"
#ifdef STEMDB_WITH_SQLITE
#include "bench/events/pose_table_peer.h"
#endif

namespace stemdb::bench {
namespace {

using namespace std::chrono_literals;

/// One way of logging. `recall` may be empty.
struct Log {
  std::function<void(const Pose&)> append;
  std::function<void(const Pose&)> recall;
  std::function<void()> finish;
};

// It has recorded for a while before, so that merges are of their usual size.
Store patrol_store(const Setup& setup, Patrol& patrol) {
  Store store = Store::open(setup.new_store("patrol"), Patrol::schema());
  Writer writer = store.write();
  for (std::size_t i = 0; i < setup.scaled(1'000'000); ++i) writer.append(patrol.next().event());
  writer.commit();
  return store;
}

// Each pose is the best match for itself.
void recall_pose(const Reader& reader, const Pose& pose) {
  const auto hits =
      reader.recall(Cue{}.is("room", pose.room).near("position", {pose.x, pose.y}).top(5));
  expect_agreement(!hits.empty() && hits[0].event.time == pose.time, "the latest pose");
}

Log open_recorder(const Setup& setup, Patrol& patrol) {
  const auto recorder = std::make_shared<Recorder>(patrol_store(setup, patrol));
  return {[=](const Pose& pose) { recorder->append(pose.event()); },
          [=](const Pose& pose) { recall_pose(*recorder, pose); }, [=] { recorder->close(); }};
}

Log open_durable(const Setup& setup, Patrol& patrol) {
  const auto store = std::make_shared<Store>(patrol_store(setup, patrol));
  return {[=](const Pose& pose) { store->append(pose.event()); },
          [=](const Pose& pose) { recall_pose(*store, pose); }, [] {}};
}

struct Way {
  const char* name;
  Log (*open)(const Setup&, Patrol&);
  bool syncs_each_event = false;
};

std::vector<Way> ways_to_log() {
  std::vector<Way> ways{{"Recorder", open_recorder}, {"Store::append", open_durable, true}};
#ifdef STEMDB_WITH_SQLITE
  ways.push_back({"SQLite", [](const Setup& setup, Patrol& /*patrol*/) {
                    const auto path = setup.choices.folder / "patrol.sqlite";
                    for (const char* suffix : {"", "-wal", "-shm"})
                      std::filesystem::remove(path.string() + suffix);
                    const auto table = std::make_shared<PoseTable>(path);
                    return Log{[=](const Pose& pose) { table->append(pose); }, {}, [] {}};
                  }});
#endif
  return ways;
}

void at_rate(int hertz, std::size_t count, const std::function<void()>& step) {
  auto due = std::chrono::steady_clock::now();
  for (std::size_t i = 0; i < count; ++i) {
    std::this_thread::sleep_until(due += Duration{1s} / hertz);
    step();
  }
}

std::vector<std::string> tail_of(std::vector<double> samples) {
  if (samples.empty()) return {"", "", ""};
  std::ranges::sort(samples);
  return {duration(samples[samples.size() / 2]), duration(samples[samples.size() * 999 / 1000]),
          duration(samples.back())};
}

void measure_latency(const Setup& setup, const Way& way, std::chrono::milliseconds stall) {
  Patrol patrol{1000};
  const Log log = way.open(setup, patrol);
  std::vector<double> appends;
  std::vector<double> recalls;
  stall_syncs(stall);
  at_rate(1000, setup.scaled(30'000), [&] {
    const Pose pose = patrol.next();
    appends.push_back(microseconds_for([&] { log.append(pose); }));
    if (log.recall) recalls.push_back(microseconds_for([&] { log.recall(pose); }));
  });
  stall_syncs(0ms);
  std::vector<std::string> row{fmt::format("{}{}", way.name, stall == 0ms ? "" : ", stalling")};
  for (const auto& samples : {appends, recalls})
    std::ranges::copy(tail_of(samples), std::back_inserter(row));
  print_row(row);
}

// What this process has passed to write calls.
std::uint64_t bytes_written() {
  std::ifstream counters{"/proc/self/io"};
  for (std::string word; counters >> word && word != "wchar:";) {
  }
  std::uint64_t bytes = 0;
  if (!(counters >> bytes)) throw std::runtime_error("cannot read /proc/self/io");
  return bytes;
}

std::string wear_of(const Setup& setup, const Way& way) {
  Patrol patrol{100};
  const Log log = way.open(setup, patrol);
  const std::size_t count = setup.scaled(way.syncs_each_event ? 1200 : 6000);
  const std::uint64_t before = bytes_written();
  at_rate(100, count, [&] { log.append(patrol.next()); });
  log.finish();
  return per_event(bytes_written() - before, count);
}

double events_per_second(const Setup& setup, const Way& way) {
  Patrol patrol{1000};
  const Log log = way.open(setup, patrol);
  const std::size_t count = setup.scaled(way.syncs_each_event ? 10'000 : 2'000'000);
  return 1e6 * static_cast<double>(count) / microseconds_for([&] {
           for (std::size_t i = 0; i < count; ++i) log.append(patrol.next());
           log.finish();
         });
}

}  // namespace

void measure_recording(Setup& setup) {
  const std::vector<Way> ways = ways_to_log();
  print_table(
      "At 1 kHz, with a field and a recall after each append. A stall adds 2 s to each sync",
      {"Writing by", "Append: median", "99.9%", "Slowest", "Recall: median", "99.9%", "Slowest"});
  for (const Way& way : ways) {
    measure_latency(setup, way, 0ms);
    if (!way.syncs_each_event) measure_latency(setup, way, 2000ms);
  }
  print_table("Wear and rate", {"Writing by", "Bytes written an event, at 100 Hz",
                                "Events a second, at most", "The recorder's lead"});
  double recorders_rate = 0;
  for (const Way& way : ways) {
    const std::string wear = wear_of(setup, way);
    const double rate = events_per_second(setup, way);
    if (recorders_rate == 0) recorders_rate = rate;
    print_row({way.name, wear, fmt::format("{:.0f}", rate), ratio(recorders_rate / rate)});
  }
}

}  // namespace stemdb::bench
