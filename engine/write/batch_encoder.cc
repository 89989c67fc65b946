#include "engine/write/batch_encoder.h"

#include <algorithm>
#include <limits>

#include "engine/values/cells.h"
#include "engine/values/refusal.h"
#include "engine/values/row_refusal.h"
#include "stemdb/limits.h"

namespace stemdb::engine {
namespace {

using storage::RowRange;

constexpr std::size_t slice_bytes = std::size_t{4} << 20;
constexpr storage::LabelCode unused = std::numeric_limits<storage::LabelCode>::max();

/// Calls visit(rows, present) for each stretch of rows that all have a value or all lack one.
template <class Visit>
void for_each_stretch(const BatchColumn& column, RowRange range, Visit visit) {
  while (range.size() != 0) {
    const bool present = column.has(range.begin);
    std::size_t end = column.present.empty() ? range.end : range.begin + 1;
    while (end < range.end && column.has(end) == present) ++end;
    visit(RowRange{range.begin, end}, present);
    range.begin = end;
  }
}

std::span<const double> numbers_in(const BatchColumn& column, RowRange rows, std::size_t length) {
  return std::span{column.numbers}.subspan(rows.begin * length, rows.size() * length);
}

/// Calls check(row) for each row, and names the row in a refusal.
template <class Check>
void check_rows(RowRange rows, Check check) {
  std::size_t row = rows.begin;
  try {
    for (; row < rows.end; ++row) check(row);
  } catch (const Error& error) {
    throw RowRefusal{row, error.what()};
  }
}

void expect_count(const Channel& channel, std::string_view what, std::size_t count,
                  std::size_t expected) {
  if (count != expected)
    refuse("the batch has {} {} for '{}', but needs {}", count, what, channel.name, expected);
}

void check_number_column(const Channel& channel, const BatchColumn& column, std::size_t rows) {
  const std::size_t length = channel.numbers_per_value();
  expect_count(channel, "numbers", column.numbers.size(), rows * length);
  for_each_stretch(column, {0, rows}, [&](RowRange stretch, bool present) {
    try {
      if (present) channel.check(numbers_in(column, stretch, length));
    } catch (const Error&) {
      check_rows(stretch, [&](std::size_t row) {
        channel.check(numbers_in(column, {row, row + 1}, length));
      });
    }
  });
}

/// Calls count(row, bytes) for each row that has a value.
template <class Count>
void check_string_column(const Channel& channel, const BatchColumn& column, std::size_t rows,
                         Count count) {
  const bool set = channel.value_type() == ValueType::labels;
  std::size_t codes = rows;
  if (set) {
    expect_count(channel, "sizes", column.sizes.size(), rows);
    codes = 0;
    for (const std::uint32_t size : column.sizes) codes += size;
  }
  expect_count(channel, "codes", column.codes.size(), codes);

  std::vector<std::uint8_t> checked(column.labels.size());
  std::size_t next = 0;
  check_rows({0, rows}, [&](std::size_t row) {
    const auto own = std::span{column.codes}.subspan(next, set ? column.sizes[row] : 1);
    next += own.size();
    if (!column.has(row)) return;
    if (set) check_set_size(channel, own.size());
    std::size_t bytes = 0;
    for (const std::uint32_t code : own) {
      if (code >= checked.size())
        refuse("'{}' has code {}, but only {} labels", channel.name, code, checked.size());
      if (checked[code] == 0) channel.check(column.labels[code]);
      checked[code] = 1;
      bytes += column.labels[code].size();
    }
    count(row, bytes);
  });
}

/// The bytes of the largest value, at most.
std::size_t check_strings(const Channel& channel, const BatchColumn& column, std::size_t rows) {
  std::size_t largest = 0;
  // With few labels, it is quicker to check them all. Any fault is then looked into row by row.
  if (channel.value_type() == ValueType::label && column.codes.size() == rows &&
      column.labels.size() <= rows) {
    std::uint32_t highest = 0;
    for (const std::uint32_t code : column.codes) highest = std::max(highest, code);
    const bool sound =
        std::all_of(column.labels.begin(), column.labels.end(), [&](const auto& label) {
          largest = std::max(largest, label.size());
          return is_text(label, limits::label_bytes);
        });
    if (sound && highest < column.labels.size()) return largest;
  }
  check_string_column(channel, column, rows, [&](std::size_t /*row*/, std::size_t bytes) {
    largest = std::max(largest, bytes);
  });
  return largest;
}

}  // namespace

BatchEncoder::BatchEncoder(const Schema& schema, const Batch& batch)
    : batch_(batch), inputs_(schema.channels.size()) {
  const std::size_t rows = batch.times.size();
  if (!batch.ends.empty() && batch.ends.size() != rows)
    refuse("the batch has {} times, but {} ends", rows, batch.ends.size());
  if (!batch.ends.empty() || !are_storable(batch.times)) {
    check_rows({0, rows}, [&](std::size_t row) {
      check_times(batch.times[row], batch.ends.empty() ? std::nullopt : batch.ends[row]);
    });
  }

  std::size_t largest_row = 0;  // At most.
  for (const BatchColumn& column : batch.columns) {
    if (schema.find_field(column.channel) != nullptr) continue;
    const Channel& channel = schema.channel(column.channel);
    Input& input = inputs_[&channel - schema.channels.data()];
    if (input.column != nullptr) refuse("the batch has two columns for '{}'", channel.name);
    input.column = &column;
    if (!column.present.empty())
      expect_count(channel, "presence flags", column.present.size(), rows);
    std::size_t largest = channel.numbers_per_value() * sizeof(double);
    if (largest != 0) {
      check_number_column(channel, column, rows);
    } else {
      largest = check_strings(channel, column, rows);
    }
    largest_row += largest;
  }
  if (largest_row > limits::event_bytes) check_row_sizes(schema);
  slice_rows_ = 1 + slice_bytes / (largest_row + 8 * (3 + schema.channels.size()));
}

void BatchEncoder::check_row_sizes(const Schema& schema) const {
  std::vector<std::size_t> sizes(batch_.times.size());
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    if (inputs_[i].column == nullptr) continue;
    const BatchColumn& column = *inputs_[i].column;
    if (const std::size_t length = schema.channels[i].numbers_per_value(); length != 0) {
      for (std::size_t row = 0; row < sizes.size(); ++row)
        sizes[row] += column.has(row) ? length * sizeof(double) : 0;
    } else {
      check_string_column(schema.channels[i], column, sizes.size(),
                          [&](std::size_t row, std::size_t bytes) { sizes[row] += bytes; });
    }
  }
  check_rows({0, sizes.size()}, [&](std::size_t row) { check_event_size(sizes[row]); });
}

void BatchEncoder::encode_slice(Draft& draft, storage::Rows& out) {
  const RowRange range{next_row_, std::min(batch_.times.size(), next_row_ + slice_rows_)};
  next_row_ = range.end;
  const std::size_t first = out.times.size();
  out.times.resize(first + range.size());
  out.ends.resize(first + range.size(), storage::no_end);
  std::ranges::transform(std::span{batch_.times}.subspan(range.begin, range.size()),
                         out.times.begin() + first, storage::micros);
  for (std::size_t i = 0; i < range.size() && !batch_.ends.empty(); ++i) {
    if (const auto& end = batch_.ends[range.begin + i]) out.ends[first + i] = storage::micros(*end);
  }
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const Channel& channel = draft.catalog().schema.channels[i];
    const std::size_t number = draft.catalog().channel_columns[i];
    const BatchColumn* input = inputs_[i].column;
    storage::Column& column = out.columns[number];
    if (input == nullptr) {
      column.push_missing(range.size());
    } else if (channel.has_labels()) {
      encode_labels(channel, inputs_[i], range, draft.labels(number), column);
    } else {
      for_each_stretch(*input, range, [&](RowRange rows, bool present) {
        if (!present) return column.push_missing(rows.size());
        if (channel.value_type() != ValueType::text)
          return push_numbers(channel, numbers_in(*input, rows, channel.numbers_per_value()),
                              column);
        for (std::size_t row = rows.begin; row < rows.end; ++row)
          column.push(storage::bytes_of(input->labels[input->codes[row]]));
      });
    }
  }
}

void BatchEncoder::encode_labels(const Channel& channel, Input& input, RowRange range,
                                 storage::DictionaryWriter& labels, storage::Column& out) {
  const BatchColumn& column = *input.column;
  input.stored_codes.resize(column.labels.size(), unused);
  // Only labels that some row has are stored.
  const auto stored = [&, codes = input.stored_codes.data()](std::uint32_t code) {
    storage::LabelCode& known = codes[code];
    if (known == unused) known = labels.intern(column.labels[code]);
    return known;
  };
  if (channel.value_type() == ValueType::label) {
    return for_each_stretch(column, range, [&](RowRange rows, bool present) {
      if (!present) return out.push_missing(rows.size());
      auto* cells = out.push_blank<storage::LabelCode>(rows.size(), 1);
      for (const std::uint32_t code : std::span{column.codes}.subspan(rows.begin, rows.size()))
        *cells++ = stored(code);
    });
  }
  std::vector<storage::LabelCode> codes;
  for (std::size_t row = range.begin; row < range.end; input.next_code += column.sizes[row++]) {
    if (!column.has(row)) {
      out.push_missing();
      continue;
    }
    codes.clear();
    for (std::size_t i = 0; i < column.sizes[row]; ++i)
      codes.push_back(stored(column.codes[input.next_code + i]));
    push_set(codes, out);
  }
}

}  // namespace stemdb::engine
