// A producer's type, read from its ArrowSchema.
#pragma once

#include <string>
#include <vector>

#include "engine/arrow/metadata.h"
#include "stemdb/arrow.h"

namespace stemdb::engine::arrow {

enum class Form {
  null,
  boolean,
  integer,
  real,
  decimal,
  string,
  list,
  record,
  timestamp,
  date,
  duration
};

struct Type {
  /// Throws invalid_argument, naming `column`, for a type that no channel takes.
  Type(const ArrowSchema& schema, const std::string& column);

  /// Itself, or the type of its dictionary.
  [[nodiscard]] const Type& decoded() const {
    return dictionary.empty() ? *this : dictionary[0].decoded();
  }
  /// Such as "lists of strings".
  [[nodiscard]] std::string describe() const;

  std::string name;
  Metadata metadata;
  Form form = Form::null;
  std::size_t width = 0;  ///< The bytes of a value, an offset or a view. 0 for a fixed list.
  bool is_signed = true;
  bool is_view = false;          ///< Of a string or a list.
  std::size_t fixed_length = 0;  ///< Of a list.
  int scale = 0;                 ///< A decimal's digits after the point.
  std::int64_t unit = 0;         ///< The nanoseconds that a time counts.
  std::string zone;
  std::vector<Type> children;
  std::vector<Type> dictionary;  ///< One or none. With one, the rest describes the indexes.
};

}  // namespace stemdb::engine::arrow
