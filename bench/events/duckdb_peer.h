// DuckDB, through its Python package, with a lobby in one table of narrow integers.
#pragma once

#include <filesystem>

#include "bench/events/child.h"
#include "bench/events/question.h"

namespace stemdb::bench {

struct TimedAnswer {
  double microseconds = 0;
  Answer ids{};
};

class DuckDb {
 public:
  /// `events` have whole seconds and pixels, and must outlive this object.
  DuckDb(const std::string& python, const std::filesystem::path& folder, const Batch& events);
  DuckDb(const DuckDb&) = delete;
  DuckDb& operator=(const DuckDb&) = delete;
  ~DuckDb();

  TimedAnswer recall(const Question& question);
  /// Looks only at rows with both labels, which gives the same answer if there are enough of them
  /// and nothing else can outscore them.
  TimedAnswer recall_filtered(const Question& question);
  /// Fetches every column.
  TimedAnswer between(Time from, Time to);
  [[nodiscard]] std::uintmax_t file_bytes() const { return std::filesystem::file_size(database_); }
  /// Of its table, or of a CSV or JSON Lines file, in Parquet's version 2 with zstd.
  std::uintmax_t parquet_bytes(const std::filesystem::path& log = {});

  /// Its time in microseconds, and then its first column.
  std::vector<double> execute(const std::string& statement, const std::string& arguments);
  /// For a statement whose first column is `rowid`.
  TimedAnswer run(const std::string& statement, const std::string& arguments);

 private:
  TimedAnswer recall(const Question& question, const std::string& condition);

  const Batch& events_;
  std::filesystem::path database_;
  Child child_;
  std::string prepared_;
};

}  // namespace stemdb::bench
