// What only a new process can show: the cost of opening, of a first scan, and the heap.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/events/heap_watch.h"
#include "bench/events/sections.h"

namespace stemdb::bench {
namespace {

/// Prints the time that `work` takes, and its peak memory.
template <class Work>
void report_heap(Work work) {
  HeapWatch heap{getpid()};
  const double elapsed = microseconds_for(work);
  fmt::print("{} {}\n", elapsed, heap.peak_megabytes());
}

std::vector<double> in_child(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {std::filesystem::read_symlink("/proc/self/exe"), "--child"});
  Child child{arguments};
  std::vector<double> reply = child.receive();
  child.finish();
  return reply;
}

void evict(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool evicted = posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED) == 0;
  close(file);
  if (!evicted) throw std::runtime_error("cannot drop " + path.string() + " from the page cache");
}

Timing time_first_cues(const std::filesystem::path& path, const QuestionKind& kind,
                       std::size_t count, bool cold) {
  std::vector<double> samples;
  for (const Question& question : ask_about(Store::open(path), kind, true, count)) {
    const auto [x, y] = question.position.value_or(std::array<double, 2>{});
    std::vector<std::string> arguments{"first", path, std::to_string(x), std::to_string(y)};
    if (question.who && question.activity && question.time) {
      arguments.insert(arguments.end(), {*question.who, *question.activity,
                                         std::to_string(seconds_of(*question.time))});
    }
    if (cold) {
      evict(path);
    } else {
      in_child(arguments);
    }
    samples.push_back(in_child(arguments).at(0));
  }
  return Timing::of(samples);
}

void pipe_through_command(const Setup& setup, const std::filesystem::path& source) {
  const auto pipe = setup.choices.folder / "pipe";
  const auto copy = setup.new_store("copy");
  std::filesystem::remove(pipe);
  if (mkfifo(pipe.c_str(), 0600) != 0) throw std::runtime_error("cannot make " + pipe.string());
  Child dump{{"sh", "-c", R"(exec "$0" dump "$1" --format csv >"$2")", STEMDB_CLI, source, pipe}};
  Child import{{"sh", "-c", R"(exec "$0" import "$1" - <"$2")", STEMDB_CLI, copy, pipe}};
  HeapWatch dumping{dump.pid()};
  HeapWatch importing{import.pid()};
  const std::string elapsed = duration(microseconds_for([&] { import.finish(); }));
  dump.finish();
  expect_agreement(Store::open(copy).size() == Store::open(source).size(), "the copy's size");
  print_row({"`stemdb dump` as CSV, into a pipe", elapsed,
             fmt::format("{:.0f} MB", dumping.peak_megabytes())});
  print_row({"`stemdb import` from that pipe", elapsed,
             fmt::format("{:.0f} MB", importing.peak_megabytes())});
  Store::destroy(copy);
}

}  // namespace

void run_as_child(std::span<const std::string> arguments) {
  const std::string& task = arguments[0];
  const std::filesystem::path path = arguments[1];
  if (task == "first") {
    Cue cue = Cue{}.near("position", {std::stod(arguments[2]), std::stod(arguments[3])});
    if (arguments.size() > 4)
      cue.is("person", arguments[4])
          .is("activity", arguments[5])
          .at(Time{std::chrono::seconds{std::stoll(arguments[6])}});
    std::optional<Store> store;
    fmt::print("{}\n", microseconds_for([&] {
                 static_cast<void>(store.emplace(Store::open(path)).recall(cue));
               }));
  } else if (task == "import") {
    report_heap([&] { import_lobby(path, std::stoul(arguments[2])); });
  } else if (task == "recall") {
    report_heap([&] {
      const Store store = Store::open(path);
      for (const QuestionKind& kind : {full_cue, label_cue, timeless_cue, position_cue}) {
        for (const Cue& cue : cues_of(ask_about(store, kind, true, 10)))
          static_cast<void>(store.recall(cue));
      }
    });
  } else if (task == "column") {
    report_heap([&] {
      Cursor cursor = Store::open(path).select({.channels = {{"activity"}}});
      for (Batch batch; cursor.next(batch);) {
      }
    });
  } else {
    report_heap([&] {
      Cursor cursor = Store::open(path).select();
      while (!cursor.next_batch().times.empty()) {
      }
    });
  }
}

void measure_processes(Setup& setup) {
  print_table(fmt::format("Memory, with {} events", 10 * setup.days() * events_per_day),
              {"Work", "Time", "Peak heap"});
  const auto decade = setup.new_store("decade");
  for (const auto& [task, name] : {std::pair{"import", "Simulate and append, in one write"},
                                   {"recall", "Recall 40 cues"},
                                   {"dump", "Read every event as columns"},
                                   {"column", "One channel of them, into one `Batch`"}}) {
    const auto reply = in_child({task, decade, std::to_string(10 * setup.days())});
    print_row({name, duration(reply.at(0)), fmt::format("{:.0f} MB", reply.at(1))});
  }
  pipe_through_command(setup, decade);

  print_table("Open and answer one noisy cue, in a new process",
              {"Cue", "Page cache", "One year", "Ten years", "Growth"});
  for (const bool cold : {false, true}) {
    for (const QuestionKind& kind : {full_cue, position_cue}) {
      const std::size_t count = kind.time ? setup.scaled(cold ? 21 : 101) : 3;
      const Timing one = time_first_cues(setup.year_store(), kind, count, cold);
      const Timing ten = time_first_cues(decade, kind, count, cold);
      print_row({kind.name, cold ? "cold" : "warm", show(one), show(ten),
                 ratio(ten.median / one.median)});
    }
  }
}

}  // namespace stemdb::bench
