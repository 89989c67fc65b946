// One file as a stream of batches. It touches neither the store nor the console, so it can run
// beside the thread that writes.
#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "stemdb/batch.h"
#include "tools/import/history.h"
#include "tools/import/line_reader.h"
#include "tools/import/plan.h"

namespace stemdb::tools {

struct Piece {
  Batch batch{};
  std::vector<std::string> skipped{};  ///< A message for each bad row.
};

class FileLoader {
 public:
  /// Passes over the rows of the `known` lines.
  FileLoader(const ImportOptions& options, ImportState& state, Evidence& evidence, std::size_t file,
             KnownLines known);

  /// Empty at the end. Without --skip-bad, a bad row throws. Extends the state's schema.
  std::optional<Piece> next();

  /// Only once next() has reached the end.
  [[nodiscard]] const Input& input() const { return lines_.input(); }
  /// Likewise. A bad last row without an ending is left out, since it may yet be completed.
  [[nodiscard]] KnownLines lines_done() const;
  /// Likewise. What the user should know of how the file was read.
  [[nodiscard]] std::vector<std::string> remarks() const;

 private:
  void report(const RowFault& fault, Piece& piece) const;
  std::optional<Piece> report_cut_line();

  const ImportOptions& options_;
  Zone zone_;
  KnownLines known_;
  std::uint64_t last_good_line_ = 0;
  std::uint64_t last_bad_line_ = 0;
  LineReader lines_;
  std::unique_ptr<RowReader> reader_;
  Plan plan_;
  Rows rows_;
  std::vector<Rows::Row> waiting_;  // Read, and not yet in a piece.
  Rows ahead_;
  std::future<bool> reading_;  // Fills `ahead_`. It comes last, so it ends before what it uses.
};

/// Reads every row of every file.
Evidence survey(const ImportOptions& options);

}  // namespace stemdb::tools
