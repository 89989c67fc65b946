// A file's columns, and the channels that read them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/infer/profile.h"
#include "stemdb/schema.h"

namespace stemdb::io {

/// A longer value is taken for text.
inline constexpr std::size_t longest_label = 256;

struct Column {
  std::string name{};
  std::string key{};  ///< See name_key.
  const KindProfile* kinds = nullptr;
  const Notation* notation = nullptr;
  std::string stated_kind{};                 ///< By --kind.
  std::vector<std::string> missing_words{};  ///< By --missing COLUMN=WORD.
  bool taken = false;                        ///< It has a use, or is ignored.

  [[nodiscard]] bool needs_channel() const { return !taken && kinds->values > 0; }
};

using Columns = std::vector<Column>;
using ColumnIndexes = std::vector<std::size_t>;

/// By exact name, or else by key. Taken columns count only with `taken_too`.
std::optional<std::size_t> find_column(const Columns& columns, std::string_view name,
                                       bool taken_too = false);
/// Empty unless all are there.
ColumnIndexes find_columns(const Columns& columns, const std::vector<std::string>& names,
                           bool taken_too = false);
std::vector<std::string> names_of(const Columns& columns, const ColumnIndexes& indexes);

struct Binding {
  Channel channel{};
  ColumnIndexes columns{};      ///< One, or one per part.
  bool guessed = false;         ///< This import inferred the kind.
  bool stated = false;          ///< --kind or --schema gave it. With neither, the store did.
  bool may_be_prose = false;    ///< It is guessed from too few sentences to tell.
  bool may_be_numbers = false;  ///< It is guessed from placeholders alone.
  bool has_float_ids = false;   ///< 17.0 is the label 17.
  bool may_restart = false;     ///< An AmbiguousCell brings the evidence of all rows.
};

enum class Naming {
  tidy,    ///< A header that a person may have typed.
  as_is,   ///< JSON keys.
  dumped,  ///< stemdb wrote the file: only NAME.PART columns belong together.
};

/// What a file as a whole says about its decimal mark.
struct FileMarks {
  /// `delimiter` is 0 for JSON.
  FileMarks(const Columns& columns, char delimiter, ImportOptions::Decimal option);

  std::optional<char> stated;
  char proven = 0;
  bool point_is_usual = true;
  bool comma_is_unusual = false;  ///< It is the delimiter, or some column has points.
};

/// The kind that the column's name and values suggest, as --kind would name it.
std::string_view kind_of(const Column& column, Naming naming);

/// Takes every column that needs a channel, by the rules in docs/import.md. The channels' names may
/// still clash with a schema's. Throws invalid_argument where two kinds are plausible.
std::vector<Binding> infer_channels(Columns& columns, Naming naming, const FileMarks& marks);

}  // namespace stemdb::io
