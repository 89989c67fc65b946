// SQLite in WAL mode with synchronous=FULL, with a lobby in one table of integers, indexed by time.
#pragma once

#include <filesystem>
#include <memory>

#include "bench/events/question.h"

namespace stemdb::bench {

class Sqlite {
 public:
  virtual ~Sqlite() = default;

  /// In one transaction with a rollback journal, by multi-row inserts.
  virtual void append(const Batch& events) = 0;
  /// In a transaction of its own.
  virtual void append(const Batch& events, std::size_t row) = 0;
  /// Reads every column.
  virtual Answer between(Time from, Time to) = 0;
  virtual std::uintmax_t file_bytes() = 0;

  /// Makes a covering index on person and activity of a simulated lobby, as a table by itself.
  virtual void index_lobby(std::size_t days) = 0;
  /// Through that index, for a question with both labels. Of a time, it reads a day either side.
  virtual Answer recall_filtered(const Question& question) = 0;
};

/// Null if the benchmark was built without SQLite.
#ifdef STEMDB_WITH_SQLITE
std::unique_ptr<Sqlite> create_sqlite(const std::filesystem::path& path);
#else
inline std::unique_ptr<Sqlite> create_sqlite(const std::filesystem::path& /*path*/) {
  return nullptr;
}
#endif

}  // namespace stemdb::bench
