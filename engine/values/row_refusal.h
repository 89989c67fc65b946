// Refusing one of many rows, so that a caller who knows where they came from can say which.
#pragma once

#include <cstddef>
#include <string>

#include "stemdb/error.h"

namespace stemdb::engine {

class RowRefusal : public Error {
 public:
  RowRefusal(std::size_t row, const std::string& cause)
      : Error(ErrorCode::invalid_argument, prefix(row) + cause),
        row_(row),
        prefix_bytes_(prefix(row).size()) {}

  [[nodiscard]] std::size_t row() const { return row_; }
  /// The message without the row.
  [[nodiscard]] const char* cause() const { return what() + prefix_bytes_; }

 private:
  static std::string prefix(std::size_t row) {
    return "at index " + std::to_string(row) + " of the batch, ";
  }

  std::size_t row_;
  std::size_t prefix_bytes_;
};

}  // namespace stemdb::engine
