// Batches as dicts of NumPy columns. Needs the GIL.
#pragma once

#include <pybind11/pybind11.h>

#include "stemdb/batch.h"
#include "stemdb/schema.h"

namespace stemdb::python {

namespace py = pybind11;

/// Each column is a list, or else contiguous: float64 numbers, or times as int64 microseconds.
/// `_id` and fields are ignored.
Batch batch_from(const py::dict& columns, const Schema& schema);

py::dict to_columns(const Batch& batch, const Schema& schema);

}  // namespace stemdb::python
