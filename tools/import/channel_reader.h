// Turns the cells of one channel into a column of a Batch.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "stemdb/batch.h"
#include "tools/formats/json_reader.h"
#include "tools/import/number_reader.h"
#include "tools/import/rows.h"

namespace stemdb::tools {

/// It refuses whatever the store would, so that the fault can be traced to its row.
class ChannelReader {
 public:
  /// `numbers` has a reader for each of the binding's columns.
  ChannelReader(const Binding& binding, const Rows& rows, std::vector<NumberReader> numbers);

  /// Throws BadRow or Unsettled. After that, further rows can be checked but the column is spoilt.
  void add(const Rows::Row& row);
  BatchColumn finish();

  /// The column that add() read last.
  [[nodiscard]] std::size_t column() const { return binding_.columns[part_]; }

 private:
  void add_label(Rows::Slot slot);
  void add_set(Rows::Slot slot);
  void add_number(Rows::Slot slot);
  void add_array(Rows::Slot slot);
  bool add_parts(const Rows::Row& row);
  void check_parts() const;
  const Cell* array_in(Rows::Slot slot);
  std::uint32_t code_of(std::string_view label);
  std::uint32_t look_up(std::string_view label);

  const Binding& binding_;
  const Channel& channel_;
  const Rows& rows_;
  std::vector<NumberReader> numbers_;
  std::size_t width_;  // Numbers per row.
  std::size_t part_ = 0;
  BatchColumn out_;

  std::deque<std::string> labels_;
  std::unordered_map<std::string_view, std::uint32_t> codes_;
  std::array<std::pair<std::string_view, std::uint32_t>, 256> recent_{};
  std::optional<JsonReader> json_;
  Cell array_;
};

}  // namespace stemdb::tools
