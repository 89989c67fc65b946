// Reads JSON objects as rows of cells, and writes strings and numbers so that they read back the
// same.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "io/text/cell.h"

namespace stemdb::io {

inline constexpr std::size_t json_depth_limit = 64;

/// Cells stay valid until the next call.
class JsonReader {
 public:
  JsonReader();
  JsonReader(const JsonReader&) = delete;
  JsonReader& operator=(const JsonReader&) = delete;
  ~JsonReader();

  /// Fills the cell that `cell_for` gives for each key; a nested object's keys are "outer.inner".
  /// An array that holds objects, arrays or nulls is a string of JSON. Throws BadRow.
  void read_object(std::string_view json, const std::function<Cell&(std::string_view)>& cell_for);

  /// False unless `json` is an array of strings, numbers or booleans. It may also be a
  /// printed list.
  bool read_array(std::string_view json, Cell& cell);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Escapes every character that a terminal would act on. The result is a TOML string as well.
/// Throws invalid_argument unless the text is UTF-8.
std::string json_string(std::string_view text);

/// Exact, and with a decimal point wherever import would otherwise see an identifier or lose the
/// sign of zero.
std::string json_number(double number);

}  // namespace stemdb::io
