// The schema, and the column that holds each of its channels and fields.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "stemdb/schema.h"
#include "storage/columns/layout.h"
#include "storage/records/record.h"

namespace stemdb::storage {

struct Catalog {
  Schema schema{};
  std::vector<std::size_t> channel_columns{};  ///< Parallel to schema.channels.
  std::vector<std::size_t> field_columns{};    ///< Parallel to schema.fields.
  Layout layout{};

  /// Parallel to schema.channels. A serial stays with its channel through alterations, and no other
  /// gets it, so a handle that is open meanwhile can tell what became of the channels that it knew.
  std::vector<std::size_t> serials{};
  std::size_t dropped_columns = 0;
  std::size_t alterations = 0;

  /// These give the next column number. The result must be a valid schema.
  void add(const Channel& channel);
  void add(const Field& field);
  /// Throws not_found. The result must be a valid schema.
  void set_language(std::string_view name, std::string language);

  /// Of a channel or a field.
  [[nodiscard]] std::optional<std::size_t> column_of(std::string_view name) const;
  /// Of one in `schema` itself, not a copy.
  [[nodiscard]] std::size_t column_of(const Channel& channel) const {
    return channel_columns[&channel - schema.channels.data()];
  }
  [[nodiscard]] std::size_t column_of(const Field& field) const {
    return field_columns[&field - schema.fields.data()];
  }
  [[nodiscard]] std::size_t serial_of(const Channel& channel) const {
    return serials[&channel - schema.channels.data()];
  }
  /// Null if it has been dropped.
  [[nodiscard]] const Channel* with_serial(std::size_t serial) const;
  /// By column.
  [[nodiscard]] std::vector<std::string> column_names() const;

  /// Calls visit(channel, column) for each channel that has a dictionary.
  void for_each_label_channel(const auto& visit) const {
    for (const Channel& channel : schema.channels) {
      if (layout[column_of(channel)].shape == Shape::labels) visit(channel, column_of(channel));
    }
  }
};

Bytes encode_catalog(const Catalog& catalog);
/// The caller validates the schema.
Catalog decode_catalog(const Record& record);

}  // namespace stemdb::storage
