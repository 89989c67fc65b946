// One file as a stream of batches. It touches neither the store nor the callbacks, so it can run
// beside the thread that writes.
#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/infer/column_mapping.h"
#include "io/load/batch_builder.h"
#include "io/load/history.h"
#include "io/text/line_reader.h"
#include "stemdb/batch.h"

namespace stemdb::io {

struct LoadedBatch {
  Batch batch{};
  std::vector<std::string> skipped{};  ///< A message for each bad row.
};

/// Reading ahead would only cost a live input a thread for each row.
inline std::launch launch_for(const ImportOptions& options) {
  return options.follow ? std::launch::deferred : std::launch::async | std::launch::deferred;
}

class FileLoader {
 public:
  /// Passes over the rows of the `known` lines.
  FileLoader(const ImportOptions& options, ImportState& state, Evidence& evidence, std::size_t file,
             const std::string& path, KnownLines known);

  /// Empty at the end. Without --skip-bad, a bad row throws; with --follow, only once the rows
  /// before it have been returned. Extends the state's schema.
  std::optional<LoadedBatch> next();

  /// Whether it has named all its columns, as JSON never has.
  [[nodiscard]] bool has_header() const { return reader_->delimiter != 0; }
  /// Only once next() has reached the end.
  [[nodiscard]] const Input& input() const { return lines_.input(); }
  /// Likewise. A bad last row without an ending is left out, since it may yet be completed.
  [[nodiscard]] KnownLines lines_done() const;
  /// Likewise. Where the rows of a JSON document end, which is where it may grow.
  [[nodiscard]] std::optional<std::uint64_t> items_end() const { return reader_->items_end; }
  /// Likewise. What the user should know of how the file was read.
  [[nodiscard]] std::vector<std::string> notices() const;

 private:
  Batch build_batch();
  void report(const RowFault& fault, LoadedBatch& loaded) const;
  std::optional<LoadedBatch> report_cut_line();

  const ImportOptions& options_;
  KnownLines known_;
  std::uint64_t last_good_line_ = 0;
  std::uint64_t last_bad_line_ = 0;
  LineReader lines_;
  std::unique_ptr<RowReader> reader_;
  ColumnMapping mapping_;
  BatchBuilder builder_;
  RowChunk rows_;
  std::vector<RowChunk::Row> waiting_;  // Read, and not yet in a batch.
  std::optional<RowFault> last_fault_;  // For the next call to throw.
  RowChunk ahead_;
  std::future<bool> reading_;  // Fills `ahead_`. It comes last, so it ends before what it uses.
};

}  // namespace stemdb::io
