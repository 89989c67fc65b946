// The rules that give a channel to columns which the schema does not cover. docs/import.md has
// them.
#pragma once

#include <vector>

#include "io/infer/column.h"

namespace stemdb::io {

enum class Naming {
  tidy,    ///< A header that a person may have typed.
  as_is,   ///< JSON keys.
  dumped,  ///< stemdb wrote the file: only NAME.PART columns belong together.
};

/// Takes every column that needs a channel. The channels' names may still clash with a schema's.
std::vector<Binding> infer_channels(Columns& columns, Naming naming);

}  // namespace stemdb::io
