// A symbol, set or field that a question groups events by.
#pragma once

#include <optional>
#include <string>

#include "query/source/refusal.h"
#include "query/source/source.h"

namespace stemdb::query {

/// The source must outlive it. For one thread at a time.
class LabelSource {
 public:
  /// Throws invalid_argument or not_found. `purpose` begins the message, as "hits can be distinct
  /// in".
  LabelSource(const Source& source, const std::string& name, std::string_view purpose)
      : source_(source), name_(name) {
    const Schema& schema = source.catalog.schema;
    if (const Field* field = schema.find_field(name)) {
      column_ = source.catalog.column_of(*field);
      is_field_ = true;
      return;
    }
    if (is_built_in(name) || !schema.channel(name).has_labels())
      refuse("{} a symbol, a set or a field, which '{}' is not", purpose, name);
    column_ = source.catalog.column_of(schema.channel(name));
    is_set_ = schema.channel(name).value_type() == ValueType::labels;
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::size_t column() const { return column_; }
  [[nodiscard]] bool is_set() const { return is_set_; }
  [[nodiscard]] bool is_field() const { return is_field_; }
  /// A node's is its id.
  std::string text(storage::LabelCode code) {
    if (is_field_) return std::to_string(code);
    if (!texts_) texts_.emplace(source_.dictionary(column_).texts());
    return std::string{texts_->text(code)};
  }

 private:
  const Source& source_;
  std::string name_;
  std::size_t column_ = 0;
  bool is_set_ = false;
  bool is_field_ = false;
  std::optional<storage::LabelReader> texts_;
};

}  // namespace stemdb::query
