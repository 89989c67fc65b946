// A symbol, set or field that a question groups events by.
#pragma once

#include <optional>
#include <string>

#include "query/source/refusal.h"
#include "query/source/source.h"

namespace stemdb::query {

/// For one thread at a time.
class LabelSource {
 public:
  /// Throws invalid_argument or not_found. `purpose` begins the message, as "hits can be distinct
  /// in".
  LabelSource(const Source& source, const std::string& name, std::string_view purpose) {
    const Schema& schema = source.catalog.schema;
    if (const Field* field = schema.find_field(name)) {
      column_ = source.catalog.column_of(*field);
      return;
    }
    if (is_built_in(name) || !schema.channel(name).has_labels())
      refuse("{} a symbol, a set or a field, which '{}' is not", purpose, name);
    column_ = source.catalog.column_of(schema.channel(name));
    is_set_ = schema.channel(name).value_type() == ValueType::labels;
    texts_.emplace(source.dictionary(column_).texts());
  }

  [[nodiscard]] std::size_t column() const { return column_; }
  [[nodiscard]] bool is_set() const { return is_set_; }
  [[nodiscard]] bool is_field() const { return !texts_; }
  /// A node's is its id.
  std::string text(storage::LabelCode code) {
    return texts_ ? std::string{texts_->text(code)} : std::to_string(code);
  }

 private:
  std::size_t column_ = 0;
  bool is_set_ = false;
  std::optional<storage::LabelReader> texts_;
};

}  // namespace stemdb::query
