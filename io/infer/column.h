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

struct Column {
  std::string name{};
  std::string key{};  ///< See name_key.
  const KindProfile* kinds = nullptr;
  const Notation* notation = nullptr;
  std::string stated_kind{};  ///< By --kind.
  bool taken = false;         ///< It has a use, or is ignored.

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
  ColumnIndexes columns{};    ///< One, or one per part.
  bool guessed = false;       ///< This import inferred the kind.
  bool stated = false;        ///< --kind or --schema gave it. With neither, the store did.
  bool may_be_prose = false;  ///< It is guessed from too few sentences to tell.
};

enum class Naming {
  tidy,    ///< A header that a person may have typed.
  as_is,   ///< JSON keys.
  dumped,  ///< stemdb wrote the file: only NAME.PART columns belong together.
};

/// Takes every column that needs a channel, by the rules in docs/import.md. The channels' names may
/// still clash with a schema's.
std::vector<Binding> infer_channels(Columns& columns, Naming naming);

}  // namespace stemdb::io
