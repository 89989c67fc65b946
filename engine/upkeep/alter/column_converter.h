// What becomes of each stored value of a channel whose kind changes.
#pragma once

#include <unordered_map>

#include "engine/values/decoder.h"
#include "stemdb/alter.h"

namespace stemdb::engine::upkeep {

/// For one thread at a time. Its arguments must outlive it.
class ColumnConverter {
 public:
  struct Outcome {
    Value before{};
    bool is_missing = false;
    std::optional<Value> after{};  ///< Empty if it is missing, or does not convert.
  };

  /// `from` is one of the source's own channels.
  ColumnConverter(const query::Source& source, const Channel& from, const Channel& to,
                  const std::vector<std::string>& missing);

  [[nodiscard]] const Channel& from() const { return from_; }
  [[nodiscard]] const Channel& to() const { return to_; }
  /// Of `from`.
  [[nodiscard]] std::size_t column() const { return column_; }

  /// For a cell that is there. Valid until the next call.
  const Outcome& operator()(const storage::Column& cells, std::size_t row);

 private:
  void find(const storage::Column& cells, std::size_t row, Outcome& outcome);

  const Channel& from_;
  const Channel& to_;
  const std::vector<std::string>& missing_;
  std::size_t position_;  // In the schema.
  std::size_t column_;
  std::size_t max_known_bytes_;
  Decoder decoder_;
  Outcome latest_;
  std::unordered_map<storage::LabelCode, Outcome> known_;  // Of a symbol's labels.
  std::size_t known_bytes_ = 0;
};

}  // namespace stemdb::engine::upkeep
