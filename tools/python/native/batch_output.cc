// A Batch as NumPy columns.
#include <pybind11/stl.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "tools/python/native/events.h"

namespace stemdb::python {
namespace {

// A new array whose items are value(0), value(1) and so on.
template <typename Item, typename Make>
py::object make_array(const char* dtype, std::size_t count, const Make& value) {
  py::object array = py::module_::import("numpy").attr("empty")(count, dtype);
  // The buffer protocol has no datetimes.
  const py::buffer_info bytes = py::buffer{array.attr("view")("uint8")}.request(true);
  for (std::size_t i = 0; i < count; ++i) static_cast<Item*>(bytes.ptr)[i] = value(i);
  return array;
}

py::object time_array(const Schema& schema, std::size_t rows, const auto& time_of) {
  constexpr Time not_a_time{Duration{std::numeric_limits<std::int64_t>::min()}};
  if (schema.zone != simulated_zone)
    return make_array<Time>("datetime64[us]", rows,
                            [&](std::size_t row) { return time_of(row).value_or(not_a_time); });
  return make_array<double>("float64", rows, [&](std::size_t row) {
    const std::optional<Time> time = time_of(row);
    return time ? to_seconds(*time) : NAN;
  });
}

py::object number_array(const Channel& channel, const BatchColumn& column, std::size_t rows) {
  const std::size_t width = channel.numbers_per_value();
  const py::object array = make_array<double>("float64", rows * width, [&](std::size_t i) {
    return column.has(i / width) ? column.numbers[i] : NAN;
  });
  return channel.value_type() == ValueType::number ? array : array.attr("reshape")(rows, width);
}

py::object label_array(const Channel& channel, const BatchColumn& column, std::size_t rows) {
  const py::list labels = py::cast(column.labels);
  const bool is_set = channel.value_type() == ValueType::labels;
  py::list values;
  std::size_t next = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t end = next + (is_set ? column.sizes[row] : 1);
    if (!column.has(row)) {
      values.append(py::none{});
    } else if (is_set) {
      py::list members;
      for (std::size_t i = next; i < end; ++i) members.append(labels[column.codes[i]]);
      values.append(members);
    } else {
      values.append(labels[column.codes[next]]);
    }
    next = end;
  }
  return py::module_::import("numpy").attr("fromiter")(values, "object", rows);
}

}  // namespace

py::dict to_columns(const Batch& batch, const Schema& schema) {
  const std::size_t rows = batch.times.size();
  py::dict out;
  out["_id"] = make_array<EventId>("uint64", rows, [&](std::size_t row) { return batch.ids[row]; });
  out["time"] =
      time_array(schema, rows, [&](std::size_t row) { return std::optional{batch.times[row]}; });
  out["end"] = time_array(schema, rows, [&](std::size_t row) {
    return batch.ends.empty() ? std::nullopt : batch.ends[row];
  });

  const BatchColumn empty;  // A batch without rows has no columns.
  const auto column_of = [&](const std::string& name) -> const BatchColumn& {
    const auto found = std::find_if(batch.columns.begin(), batch.columns.end(),
                                    [&](const BatchColumn& each) { return each.channel == name; });
    return found == batch.columns.end() ? empty : *found;
  };
  for (const Channel& channel : schema.channels) {
    const bool labels = channel.numbers_per_value() == 0;
    out[py::str{channel.name}] =
        (labels ? label_array : number_array)(channel, column_of(channel.name), rows);
  }
  for (const Field& field : schema.fields) {
    const BatchColumn& column = column_of(field.name);
    out[py::str{field.name}] = make_array<std::int64_t>("int64", rows, [&](std::size_t row) {
      return column.has(row) ? std::int64_t{column.codes[row]} : -1;
    });
  }
  return out;
}

}  // namespace stemdb::python
