// SQLite's FTS5 with Porter's stemmer, holding turns of conversation and ranking them by BM25.
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "bench/events/locomo.h"

namespace stemdb::bench {

class Fts5 {
 public:
  struct Ranked {
    std::size_t turn = 0;  ///< Its place among those added.
    double score = 0;      ///< Above 0.
    std::string text{};
  };

  virtual ~Fts5() = default;

  /// In one transaction, after which the index is merged into one segment.
  virtual void add(std::span<const Turn> turns) = 0;
  virtual void vacuum() = 0;
  /// The best `count` turns with any of the words, of that conversation if one is named.
  virtual std::vector<Ranked> best(std::span<const std::string> words, std::size_t count,
                                   const std::string& conversation = {}) = 0;
};

/// Null if the benchmark was built without SQLite. Without `positions` the index is the smallest
/// that FTS5 makes, and ranking is far slower.
#ifdef STEMDB_WITH_SQLITE
std::unique_ptr<Fts5> create_fts5(const std::filesystem::path& path, bool positions = true);
#else
inline std::unique_ptr<Fts5> create_fts5(const std::filesystem::path& /*path*/,
                                         bool /*positions*/ = true) {
  return nullptr;
}
#endif

}  // namespace stemdb::bench
