// Reads the package's cues. docs/python.md lists what each kind of channel takes. Needs the GIL.
#pragma once

#include <pybind11/pybind11.h>

#include "stemdb/cue.h"

namespace stemdb::python {

namespace py = pybind11;

/// From a stemdb.Cue.
Cue cue_from(py::handle given, const Schema& schema);

/// From a mapping of channels to what is known of them, or None.
Cue terms_from(py::handle terms, const Schema& schema);

/// From one number or one per part, a timedelta for `time`, or text as the command takes it.
std::vector<double> scale_from(const std::string& channel, py::handle value, const Schema& schema);

}  // namespace stemdb::python
