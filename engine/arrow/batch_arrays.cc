#include "engine/arrow/batch_arrays.h"

#include <algorithm>
#include <utility>

namespace stemdb::engine::arrow {
namespace {

Buffer bitmap_of(const auto& flags) {
  std::vector<std::uint8_t> bits((flags.size() + 7) / 8);
  for (std::size_t i = 0; i < flags.size(); ++i) bits[i / 8] |= unsigned{flags[i] != 0} << i % 8;
  return buffer_of(std::move(bits));
}

/// Where each row starts, and the last ends.
template <class Offset = std::int32_t>
std::vector<Offset> offsets_of(std::size_t rows, const auto& size_of) {
  std::vector<Offset> offsets(rows + 1);
  Offset end = 0;
  for (std::size_t row = 0; row < rows; ++row) offsets[row + 1] = end += size_of(row);
  return offsets;
}

template <class Offset = std::int32_t>
Array string_array(const std::string& name, std::size_t rows, const auto& text_of) {
  auto offsets = offsets_of<Offset>(rows, [&](std::size_t row) { return text_of(row).size(); });
  std::vector<char> bytes(offsets.back());
  for (std::size_t row = 0; row < rows; ++row)
    std::ranges::copy(text_of(row), bytes.data() + offsets[row]);
  return {name,
          sizeof(Offset) == 4 ? "u" : "U",
          rows,
          {buffer_of(std::move(offsets)), buffer_of(std::move(bytes))}};
}

Array coded_array(BatchColumn& column) {
  Array codes = plain_array(column.channel, "i", std::move(column.codes));
  codes.dictionary.push_back(string_array("", column.labels.size(), [&](std::size_t code) {
    return std::string_view{column.labels[code]};
  }));
  return codes;
}

Array list_array(const BatchColumn& column, std::size_t rows, Array items, const auto& size_of) {
  Array list{column.channel, "+l", rows, {buffer_of(offsets_of(rows, size_of))}};
  list.children.emplace_back(std::move(items)).name = "item";
  return list;
}

// A list of dictionary codes would stop DuckDB 1.5 where it starts with many empty rows, and Arrow
// cannot always stream one back from Parquet. Spelled out, a batch's labels may pass 2 GiB.
Array set_array(const BatchColumn& column, std::size_t rows) {
  Array labels = string_array<std::int64_t>("", column.codes.size(), [&](std::size_t i) {
    return std::string_view{column.labels[column.codes[i]]};
  });
  return list_array(column, rows, std::move(labels),
                    [&](std::size_t row) { return column.sizes[row]; });
}

// The list has no fixed size, since Arrow cannot read a null of that type back from Parquet.
Array vector_array(const Channel& channel, BatchColumn& column, std::size_t rows) {
  const std::size_t length = channel.dimensions;
  std::vector<double>& numbers = column.numbers;
  if (!column.present.empty()) {
    std::size_t kept = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t i = 0; i < length && column.has(row); ++i)
        numbers[kept++] = numbers[row * length + i];
    }
    numbers.resize(kept);
  }
  Array items;
  if (channel.value_type() == ValueType::bits) {
    items = {"", "b", numbers.size(), {bitmap_of(numbers)}};
  } else if (channel.precision == Precision::float32) {
    items = plain_array("", "f", std::vector<float>(numbers.begin(), numbers.end()));
  } else {
    items = plain_array("", "g", std::move(numbers));
  }
  return list_array(column, rows, std::move(items),
                    [&](std::size_t row) { return column.has(row) ? length : 0; });
}

Array place_array(const BatchColumn& column, std::size_t rows) {
  Array places{column.channel, "+s", rows};
  for (const char* name : {"latitude", "longitude"}) {
    std::vector<double> degrees(rows);
    for (std::size_t row = 0; row < rows; ++row)
      degrees[row] = column.numbers[2 * row + places.children.size()];
    // Some consumers read a member without regard to the nulls of its struct.
    places.children.push_back(
        with_presence(plain_array(name, "g", std::move(degrees)), column.present));
  }
  return places;
}

Array value_array(const Channel& channel, BatchColumn& column, std::size_t rows) {
  switch (channel.value_type()) {
    case ValueType::label:
      return coded_array(column);
    case ValueType::labels:
      return set_array(column, rows);
    case ValueType::text:
      return string_array(column.channel, rows, [&](std::size_t row) {
        return column.has(row) ? column.labels[column.codes[row]] : std::string_view{};
      });
    case ValueType::number:
      return plain_array(column.channel, "g", std::move(column.numbers));
    case ValueType::place:
      return place_array(column, rows);
    default:
      return vector_array(channel, column, rows);
  }
}

// What lies under a null does not matter, so the times serve.
Array no_ends(const Array& times) {
  return {.name = "end",
          .format = times.format,
          .length = times.length,
          .buffers = times.buffers,
          .validity = buffer_of(std::vector<std::uint8_t>((times.length + 7) / 8)),
          .null_count = times.length};
}

}  // namespace

Array with_presence(Array array, const std::vector<std::uint8_t>& present) {
  array.null_count = std::ranges::count(present, 0);
  if (array.null_count != 0) array.validity = bitmap_of(present);
  return array;
}

std::string time_format(const std::string& zone) {
  return zone == simulated_zone ? "tDu" : "tsu:" + zone;
}

Array label_array(BatchColumn column) { return with_presence(coded_array(column), column.present); }

std::vector<Array> event_arrays(const Schema& schema, Batch batch) {
  const std::size_t rows = batch.times.size();
  std::vector<Array> arrays;
  // Ids are signed, since some consumers have no other integers.
  arrays.push_back(plain_array("_id", "l", std::move(batch.ids)));
  arrays.push_back(plain_array("time", time_format(schema.zone), std::move(batch.times)));
  arrays.back().metadata = time_metadata(schema);
  arrays.push_back(batch.ends.empty() ? no_ends(arrays.back())
                                      : plain_array("end", time_format(schema.zone), batch.ends));
  for (std::size_t i = 0; i < batch.columns.size(); ++i) {
    BatchColumn& column = batch.columns[i];
    const bool is_field = i >= schema.channels.size();
    Array array =
        is_field ? plain_array(column.channel, "l",
                               std::vector<std::int64_t>(column.codes.begin(), column.codes.end()))
                 : value_array(schema.channels[i], column, rows);
    array.metadata = is_field ? field_metadata() : channel_metadata(schema.channels[i]);
    arrays.push_back(with_presence(std::move(array), column.present));
  }
  return arrays;
}

Array table_of(std::vector<Array> columns) {
  const std::size_t length = columns.front().length;
  return {.format = "+s", .length = length, .children = std::move(columns)};
}

}  // namespace stemdb::engine::arrow
