// Events as dicts, in the shape of the command's JSON Lines. Needs the GIL.
#pragma once

#include <pybind11/pybind11.h>

#include "stemdb/event.h"
#include "stemdb/schema.h"

namespace stemdb::python {

namespace py = pybind11;

/// Without a `time` the event happens now. A value of None is left out, as are `_id` and `_nodes`.
Event event_from(const py::dict& values, const Schema& schema);

py::dict to_dict(const Event& event);

/// One channel's value, which is not None.
Value value_from(const Channel& channel, py::handle value);
GeoPoint point_from(std::string_view channel, py::handle value);

}  // namespace stemdb::python
