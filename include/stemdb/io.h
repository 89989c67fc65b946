// Imports files, and reads and writes schemas as TOML. Link stemdb::io. See docs/import.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "stemdb/export.h"
#include "stemdb/recorder.h"
#include "stemdb/syntax.h"

namespace stemdb {

/// The options of `stemdb import`. Messages name them as it does: --input-zone is `input_zone`.
struct STEMDB_API ImportOptions {
  enum class Format { detect, csv, tsv, jsonl, json };
  enum class Decimal { detect, point, comma };
  enum class Epoch { detect, s, ms, us, ns, m, h, d };
  enum class Order { detect, rising, falling, any };
  enum class Quoting { detect, csv, none };

  /// A TOML file, or a schema. Other columns are inferred.
  std::variant<std::filesystem::path, Schema> schema{};
  bool dry_run = false;
  bool skip_bad = false;
  bool again = false;
  /// For one pipe that may never end: its rows go through a Recorder as they come, and those that
  /// have no time get the present. Whatever ends the import, the rows before stay.
  std::optional<RecorderOptions> follow{};
  std::vector<std::pair<std::string, std::string>> kind{};  ///< Columns, each with its kind.
  std::vector<std::string> ignore{};

  std::vector<std::string> time{};  ///< One column, or a date's and a clock time's.
  std::vector<std::string> end{};
  std::optional<std::string> zone{};
  std::optional<std::string> input_zone{};
  bool day_first = false;
  bool month_first = false;
  std::string time_format{};  ///< Such as "%d/%m/%y %H:%M".
  Epoch epoch = Epoch::detect;
  std::string origin{};  ///< The day or instant from which numbers and bare clock times count.
  /// Of the rows in time. It settles a repeated hour, and `rising` passes midnight or New Year.
  Order order = Order::detect;
  TimeConventions::ClockChange clock_change = TimeConventions::ClockChange::refuse;

  Format format = Format::detect;
  std::optional<std::string> array{};  ///< The key of a JSON document's rows, as "outer.inner".
  std::string encoding{};
  std::optional<std::string> delimiter{};  ///< One character, "tab" or "space".
  Quoting quoting = Quoting::detect;
  Decimal decimal = Decimal::detect;
  std::vector<std::string> columns{};  ///< For a file without a header.
  std::optional<std::size_t> skip_lines{};
  bool short_rows = false;
  std::vector<std::string> missing{};  ///< Each is WORD, or COLUMN=WORD.
  bool keep_na = false;

  /// Both are called on the importing thread, before the commit. What they throw ends the import.
  /// The count of events goes back to 0 while an import reads ahead in order to start again.
  /// While a pipe has nothing to read, the same count comes again every few tenths of a second.
  std::function<void(std::uint64_t events)> on_progress{};
  std::function<void(const std::string& notice)> on_notice{};

  /// Throws invalid_argument for an option that would be wrong for any file.
  void validate() const;
};

struct Imported {
  std::uint64_t events = 0;
  std::uint64_t skipped = 0;       ///< Bad rows.
  Schema schema{};                 ///< With what was inferred.
  std::optional<Schema> stated{};  ///< What the store and the option `schema` said, if either did.
  std::map<std::string, std::uint64_t> new_nodes{};  ///< By field. Empty in a dry run.
  std::vector<std::string> notices{};  ///< As on_notice gets them, but only for 1,000 bad rows.
};

/// Adds the rows of CSV, TSV or JSON files, which may be in gzip or zstd, all or nothing, in
/// bounded memory. "-" is standard input. It creates the store if there is none.
STEMDB_API Imported import_files(const std::filesystem::path& store,
                                 const std::vector<std::filesystem::path>& files,
                                 const ImportOptions& options = {}, const Options& opening = {});
/// Here a dry run too takes its turn as a writer.
STEMDB_API Imported import_files(Store& store, const std::vector<std::filesystem::path>& files,
                                 const ImportOptions& options = {});

/// What the text does not say about the zone and the time comes from `defaults`. Errors name
/// `source`, the line and the column. Fields are not checked, since they may rely on channels that
/// a store or an import supplies.
STEMDB_API Schema parse_schema(std::string_view toml, const std::string& source = "the schema",
                               const Schema& defaults = {});
STEMDB_API Schema read_schema(const std::filesystem::path& file, const Schema& defaults = {});
STEMDB_API std::string format_schema(const Schema& schema);
STEMDB_API std::string format_channel(const Channel& channel);

/// A kind's name, or "embedding" or "cosine", and then ":N" for the number of parts, which is
/// otherwise 0 where it matters; or "rotation". Throws invalid_argument.
STEMDB_API Channel channel_of_kind(std::string name, std::string_view kind);

}  // namespace stemdb
