// SQLite in WAL mode with synchronous=FULL, with a lobby in one table of integers, indexed by time.
#pragma once

#include <filesystem>
#include <memory>

#include "bench/archive/question.h"

namespace stemdb::bench {

class Sqlite {
 public:
  virtual ~Sqlite() = default;

  /// In one transaction, by multi-row inserts.
  virtual void append(const Batch& events) = 0;
  /// In a transaction of its own.
  virtual void append(const Batch& events, std::size_t row) = 0;
  /// Reads every column.
  virtual Answer between(Time from, Time to) = 0;
  virtual std::uintmax_t file_bytes() = 0;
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
