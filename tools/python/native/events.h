// Events as dicts, in the shape of the command's JSON Lines, and batches as dicts of NumPy columns.
// Needs the GIL.
#pragma once

#include <pybind11/pybind11.h>

#include "stemdb/batch.h"
#include "stemdb/event.h"
#include "stemdb/schema.h"

namespace stemdb::python {

namespace py = pybind11;

/// Without a `time` the event happens now. What has no value is left out, as are `_id` and
/// `_nodes`.
Event event_from(const py::dict& values, const Schema& schema);

py::dict to_dict(const Event& event);

/// Whether the value is `missing`, or has the channel's parts and each of them is.
bool lacks_value(const Channel& channel, py::handle value, bool (*missing)(py::handle));
/// One channel's value, which is not missing.
Value value_from(const Channel& channel, py::handle value);
GeoPoint point_from(std::string_view channel, py::handle value);

/// Each column is a list, or else contiguous: float64 numbers, or times as int64 microseconds.
/// `_id` and fields are ignored.
Batch batch_from(const py::dict& columns, const Schema& schema);

py::dict to_columns(const Batch& batch, const Schema& schema);

}  // namespace stemdb::python
