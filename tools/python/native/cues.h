// Reads the package's cues. docs/python.md lists what each kind of channel takes. Needs the GIL.
#pragma once

#include <pybind11/pybind11.h>

#include "stemdb/cue.h"

namespace stemdb::python {

namespace py = pybind11;

/// From a stemdb.Cue.
Cue cue_from(py::handle given, const Schema& schema);

/// Each is a mapping of channels to what is known of them, or None.
Cue filter_from(py::handle where, py::handle unless, const Schema& schema);
/// From an int that is not negative.
std::size_t count_from(const char* subject, py::handle value);

/// From one number or one per part.
std::vector<double> numbers_from(const std::string& channel, py::handle value);
/// From one number or one per part, a timedelta for `time`, or text as the command takes it.
std::vector<double> scale_from(const std::string& channel, py::handle value, const Schema& schema);

}  // namespace stemdb::python
