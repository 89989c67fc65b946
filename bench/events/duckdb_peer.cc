#include "bench/events/duckdb_peer.h"

#include <fmt/format.h>

#include <fstream>

#include "bench/events/lobby.h"

namespace stemdb::bench {
namespace {

std::string write_rows(const std::filesystem::path& path, const Batch& events) {
  std::ofstream out{path, std::ios::binary};
  for (std::size_t row = 0; row < events.times.size(); ++row) {
    const auto values = integer_row(events, row);
    out.write(reinterpret_cast<const char*>(values.data()), sizeof values);
  }
  return path;
}

}  // namespace

DuckDb::DuckDb(const std::string& python, const std::filesystem::path& folder, const Batch& events)
    : events_(events),
      database_(folder / "peer.duckdb"),
      child_({python, STEMDB_BENCH_SOURCE "/duckdb_peer.py", database_,
              write_rows(folder / "rows.bin", events)}) {
  run("SELECT $1", "0");
  std::filesystem::remove(folder / "rows.bin");
}

DuckDb::~DuckDb() {
  std::error_code ignored;
  std::filesystem::remove(database_, ignored);
}

std::vector<double> DuckDb::execute(const std::string& statement, const std::string& arguments) {
  if (statement != prepared_) {
    child_.send("PREPARE question AS " + statement);
    child_.receive();
    prepared_ = statement;
  }
  child_.send(fmt::format("EXECUTE question({})", arguments));
  return child_.receive();
}

TimedAnswer DuckDb::run(const std::string& statement, const std::string& arguments) {
  const std::vector<double> reply = execute(statement, arguments);
  TimedAnswer answer{reply.at(0)};
  for (std::size_t i = 1; i < reply.size(); ++i)
    answer.ids.push_back(events_.ids.at(static_cast<std::size_t>(reply[i])));
  return answer;
}

TimedAnswer DuckDb::recall(const Question& question) { return recall(question, ""); }

TimedAnswer DuckDb::recall_filtered(const Question& question) {
  return recall(question, "WHERE who = $who AND activity = $activity");
}

// The rows are in time order, so `rowid` alone orders what the score and the gap leave equal.
TimedAnswer DuckDb::recall(const Question& question, const std::string& condition) {
  std::vector<std::string> terms;
  std::vector<std::string> arguments;
  if (question.time) {
    terms.emplace_back("1 / (1 + abs(time - $time) / 86400)");
    arguments.push_back(fmt::format("\"time\" := {}::BIGINT", seconds_of(*question.time)));
  }
  if (question.who && question.activity) {
    terms.emplace_back("(who = $who)::TINYINT + (activity = $activity)::TINYINT");
    arguments.push_back(fmt::format("who := {}::USMALLINT, activity := {}::UTINYINT",
                                    code_of(events_.columns[who], *question.who),
                                    code_of(events_.columns[activity], *question.activity)));
  }
  if (question.position) {
    // No point of the lobby is a whole scale from a cue, so this needs no floor at 0.
    terms.push_back(
        fmt::format("(1 - (abs(x - $x) / {} + abs(y - $y) / {}) / 2)", lobby_width, lobby_height));
    arguments.push_back(fmt::format("x := {:.17e}, y := {:.17e}", (*question.position)[0],
                                    (*question.position)[1]));
  }
  const std::string score = question.time       ? fmt::format("({}) / 4", fmt::join(terms, " + "))
                            : terms.size() == 2 ? fmt::format("({}) / 3", fmt::join(terms, " + "))
                                                : terms.at(0);
  return run(fmt::format("SELECT rowid FROM events {} ORDER BY {} DESC, {}rowid DESC LIMIT 10",
                         condition, score, question.time ? "abs(time - $time), " : ""),
             fmt::format("{}", fmt::join(arguments, ", ")));
}

std::uintmax_t DuckDb::parquet_bytes(const std::filesystem::path& log) {
  const auto quoted = [](const std::filesystem::path& path) {
    std::string text = "'";
    for (const char c : path.string()) text.append(c == '\'' ? 2 : 1, c);
    return text + "'";
  };
  const std::filesystem::path copy = database_.parent_path() / "peer.parquet";
  child_.send(
      fmt::format("COPY (FROM {}) TO {} (FORMAT parquet, COMPRESSION zstd, PARQUET_VERSION v2)",
                  log.empty() ? "events" : quoted(log), quoted(copy)));
  child_.receive();
  const std::uintmax_t bytes = std::filesystem::file_size(copy);
  std::filesystem::remove(copy);
  return bytes;
}

TimedAnswer DuckDb::between(Time from, Time to) {
  return run("SELECT rowid, * FROM events WHERE time BETWEEN $1 AND $2",
             fmt::format("{}::UINTEGER, {}::UINTEGER", seconds_of(from), seconds_of(to)));
}

}  // namespace stemdb::bench
