// Columns of Python as a Batch.
#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <unordered_map>

#include "tools/python/native/events.h"
#include "tools/python/native/objects.h"
#include "tools/python/native/times.h"

namespace stemdb::python {
namespace {

std::optional<py::buffer_info> buffer_of(py::handle column) {
  if (py::isinstance<py::list>(column)) return {};
  return py::reinterpret_borrow<py::buffer>(column).request();
}

py::list rows_of(py::handle column) {
  return py::isinstance<py::list>(column) ? py::reinterpret_borrow<py::object>(column)
                                          : column.attr("tolist")();
}

// In a column NaN is missing too. It alone differs from itself.
bool is_gap(py::handle value) {
  if (is_missing(value)) return true;
  if (PyUnicode_Check(value.ptr()) || PySequence_Check(value.ptr()) != 0) return false;
  return py::bool_{value.attr("__ne__")(value)};
}

std::vector<std::optional<Time>> read_times(py::handle column, const Schema& schema) {
  std::vector<std::optional<Time>> times;
  if (const auto buffer = buffer_of(column); buffer && buffer->format != "d") {
    if (schema.zone == simulated_zone)
      refuse_value("the store's time is simulated, so times are seconds from zero, not datetime64");
    if (buffer->ndim != 1) refuse_value("a column of times has one dimension");
    for (const std::int64_t micros :
         std::span{static_cast<const std::int64_t*>(buffer->ptr), std::size_t(buffer->size)}) {
      auto& time = times.emplace_back();
      if (micros != std::numeric_limits<std::int64_t>::min()) time = Time{Duration{micros}};
    }
    return times;
  }
  for (const py::handle value : rows_of(column)) {
    times.push_back(is_gap(value) ? std::nullopt : std::optional{time_from(value, schema)});
  }
  return times;
}

void read_labels(const Channel& channel, const py::list& rows, BatchColumn& out) {
  std::unordered_map<std::string, std::uint32_t> codes;
  const auto add = [&](const std::string& label) {
    const auto [entry, added] = codes.try_emplace(label, codes.size());
    if (added) out.labels.push_back(label);
    out.codes.push_back(entry->second);
  };
  const bool is_set = channel.value_type() == ValueType::labels;
  for (const py::handle row : rows) {
    const bool present = !is_gap(row);
    out.present.push_back(present);
    if (is_set) {
      const auto labels = present ? std::get<Labels>(value_from(channel, row)) : Labels{};
      out.sizes.push_back(labels.size());
      std::for_each(labels.begin(), labels.end(), add);
    } else {
      add(present ? string_from(channel.name, row) : "");
    }
  }
}

Vector numbers_of(Value value) {
  if (const auto* number = std::get_if<double>(&value)) return {*number};
  if (const auto* point = std::get_if<GeoPoint>(&value)) return {point->latitude, point->longitude};
  if (const auto* bits = std::get_if<Bits>(&value)) return {bits->begin(), bits->end()};
  return std::get<Vector>(std::move(value));
}

void read_numbers(const Channel& channel, py::handle column, BatchColumn& out) {
  const std::size_t width = channel.numbers_per_value();
  const auto expect_width = [&](std::size_t given) {
    if (given == width) return;
    refuse_value("'" + channel.name + "' takes " + std::to_string(width) + " per row, not " +
                 std::to_string(given));
  };
  if (const auto buffer = buffer_of(column)) {
    if (buffer->ndim > 2) refuse_value("'" + channel.name + "' has more than two dimensions");
    if (buffer->shape[0] != 0) expect_width(buffer->ndim == 2 ? buffer->shape[1] : 1);
    const auto* numbers = static_cast<const double*>(buffer->ptr);
    out.numbers.assign(numbers, numbers + buffer->size);
  } else {
    for (const py::handle row : column) {
      const Vector parts = lacks_value(channel, row, is_gap) ? Vector(width, NAN)
                                                             : numbers_of(value_from(channel, row));
      expect_width(parts.size());
      out.numbers.insert(out.numbers.end(), parts.begin(), parts.end());
    }
  }
  for (auto row = out.numbers.begin(); row != out.numbers.end(); row += width) {
    out.present.push_back(!std::all_of(row, row + width, [](double x) { return std::isnan(x); }));
  }
}

}  // namespace

Batch batch_from(const py::dict& columns, const Schema& schema) {
  if (!columns.contains("time")) refuse_value("the columns have no 'time'");
  Batch batch;
  for (const auto& time : read_times(columns["time"], schema)) {
    if (!time) refuse_value("row " + std::to_string(batch.times.size()) + " has no time");
    batch.times.push_back(*time);
  }
  for (const auto& [key, column] : columns) {
    const std::string name = string_from("a channel's name", key);
    if (py::len(column) != batch.times.size()) {
      refuse_value("'" + name + "' has " + std::to_string(py::len(column)) +
                   " rows, but 'time' has " + std::to_string(batch.times.size()));
    }
    if (name == "end") batch.ends = read_times(column, schema);
    if (name == "time" || name == "end" || name == "_id" || schema.find_field(name)) continue;

    const Channel& channel = schema.channel(name);
    if (const auto buffer = buffer_of(column); buffer && buffer->format != "d") {
      throw py::type_error("'" + name + "' cannot hold datetime64");
    }
    BatchColumn& out = batch.columns.emplace_back(BatchColumn{.channel = name});
    if (channel.numbers_per_value() == 0) {
      read_labels(channel, rows_of(column), out);
    } else {
      read_numbers(channel, column, out);
    }
  }
  return batch;
}

}  // namespace stemdb::python
