// Whole files of imported logs, beside Parquet.
#include <fmt/chrono.h>
#include <fmt/os.h>

#include <cmath>
#include <random>

#include "bench/events/sections.h"

namespace stemdb::bench {
namespace {

namespace fs = std::filesystem;

// Collars that send a fix about every half hour, exported animal by animal.
void write_animals(const fs::path& path) {
  std::mt19937_64 random{5};
  std::normal_distribution<double> normal;
  auto out = fmt::output_file(path.string());
  out.print(
      "event_id,visible,timestamp,longitude,latitude,temperature,sensor,taxon,tag,animal,study\n");
  std::uint64_t id = 2'900'000'000;
  for (int animal = 0; animal < 24; ++animal) {
    double east = 31 + normal(random) / 4;
    double north = -24 + normal(random) / 4;
    std::int64_t slot = 1'500'000'000 + static_cast<std::int64_t>(random() % 100) * 86'400;
    for (int fix = 0; fix < 4000; ++fix, slot += random() % 20 == 0 ? 3600 : 1800) {
      const double pace = std::exp(normal(random)) / 1000;
      east += pace * normal(random);
      north += pace * normal(random);
      const double warmth = 24 + 7 * std::sin(static_cast<double>(slot) / 13'751) + normal(random);
      const std::time_t time = slot + static_cast<std::int64_t>(random() % 40);
      out.print(
          "{},true,{:%F %T},{:.6f},{:.6f},{:.0f},gps,Syncerus caffer,{},B{},Buffalo movements\n",
          ++id, fmt::gmtime(time), east, north, warmth, 7100 + animal, animal);
    }
  }
}

// Messages from a few templates, with ids and addresses that make nearly all of them distinct.
void write_server_log(const fs::path& path) {
  std::mt19937_64 random{6};
  auto out = fmt::output_file(path.string());
  out.print("time,pid,level,component,message\n");
  std::time_t time = 1'600'000'000;
  std::vector<std::uint64_t> blocks(50);
  for (std::uint64_t& block : blocks) block = random() >> 1;
  for (int line = 0; line < 60'000; ++line) {
    time += static_cast<std::time_t>(random() % 3);
    if (random() % 4 == 0) blocks[random() % blocks.size()] = random() >> 1;
    const std::uint64_t block = blocks[random() % blocks.size()];
    const std::uint64_t host = random() % 200;
    const std::string address = fmt::format("10.250.{}.{}", host % 13, host);
    const std::uint64_t kind = random() % 20;
    const std::uint64_t amount = random() % 30'000;
    out.print("{:%FT%T}Z,{},", fmt::gmtime(time), 1000 + line / 3 + random() % 30);
    if (kind < 8) {
      out.print("INFO,receiver,Receiving block blk_{} src: /{}:{} dest: /{}:50010\n", block,
                address, 32'768 + amount, address);
    } else if (kind < 14) {
      out.print("INFO,responder,Received block blk_{} of size {} from /{}\n", block,
                kind == 8 ? amount : 67'108'864, address);
    } else if (kind < 19) {
      out.print("INFO,namespace,The map of blocks was updated: {}:50010 is added to blk_{}\n",
                address, block);
    } else {
      out.print("WARN,transfer,{}:50010 got an exception while serving blk_{}\n", address, block);
    }
  }
}

void compare_log(Setup& setup, const std::string& name, const fs::path& log) {
  const fs::path path = setup.import_log("log", {log});
  const Info info = Store::open(path).info();
  std::vector<std::string> row{name, std::to_string(info.events),
                               per_event(info.file_bytes, info.events), "-", "-"};
  if (DuckDb* duckdb = setup.duckdb()) {
    const std::uintmax_t theirs = duckdb->parquet_bytes(log);
    row[3] = per_event(theirs, info.events);
    row[4] = ratio(static_cast<double>(info.file_bytes) / static_cast<double>(theirs));
  }
  print_row(row);
}

}  // namespace

void measure_logs(Setup& setup) {
  print_table("Logs imported with no schema, in bytes an event",
              {"Log", "Events", "stemdb", "Parquet", "Ratio"});
  for (const auto& [name, file] : {std::pair{"CAVIAR lobby", "caviar/lobby.csv"},
                                   {"ARAS house A", "aras/house_a.csv"},
                                   {"LoCoMo conversations", "locomo/turns.jsonl"}}) {
    if (const auto log = setup.data_file(file)) compare_log(setup, name, *log);
  }
  const fs::path log = setup.choices.folder / "log.csv";
  write_animals(log);
  compare_log(setup, "Simulated animal tracks", log);
  write_server_log(log);
  compare_log(setup, "A simulated server's log", log);
  fs::remove(log);
}

}  // namespace stemdb::bench
