// Reads JSON objects as rows of cells.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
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

  /// False unless `json` is an array of strings, numbers or booleans. It may also be written as
  /// Python prints one: `[0.5 1.]` or `['a', 'b']`.
  bool read_array(std::string_view json, Cell& cell);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stemdb::io
