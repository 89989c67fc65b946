// The parts of stemdb._native, which _native.pyi describes. The package's classes wrap them.
#pragma once

#include <pybind11/stl/filesystem.h>
#include <unistd.h>

#include "stemdb/fleet.h"
#include "stemdb/recorder.h"
#include "tools/python/native/records.h"

namespace stemdb::python {

void bind_reader(py::module_& module);
void bind_questions(py::class_<Reader>& reader);
void bind_questions(py::class_<Fleet>& fleet);
void bind_fleet(py::module_& module);
void bind_writer(py::module_& module);
void bind_arrow(py::module_& module);
void bind_recorder(py::module_& module);
void bind_nodes(py::module_& module);
void bind_episodes(py::module_& module);
void bind_upkeep(py::module_& module);
void bind_alter(py::module_& module);
void bind_io(py::module_& module);

/// Lets Ctrl-C, or any other signal's handler, end a long call. Call it without the GIL.
void heed_signals();
/// With these, a signal or the timeout ends a wait for a writer.
Options options_from(py::handle timeout);

/// From an object with the attributes interval, max_age, max_size and keep_episodes.
RecorderOptions recording_from(py::handle keywords);

/// As py::gil_scoped_release. But Python ends a daemon thread that wants the GIL back while it
/// exits, and unwinding out of a destructor would abort the process. So such a thread stays here.
class GilReleased {
 public:
  GilReleased() = default;
  GilReleased(const GilReleased&) = delete;
  GilReleased& operator=(const GilReleased&) = delete;
  ~GilReleased() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      while (true) pause();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

using WithoutGil = py::call_guard<GilReleased>;

/// Lets other threads run during `work`, which must not touch Python.
template <typename Work>
auto without_gil(const Work& work) {
  const GilReleased released;
  return work();
}

/// As without_gil(), for work whose result has times of a store with that schema.
template <typename Work>
py::object answer(const Schema& schema, const Work& work) {
  const auto result = without_gil(work);
  const TimeStyle style{schema};
  return py::cast(result);
}

/// Whether a reader or a fleet has a channel or field of that name.
template <typename Asked>
bool declares(const Asked& asked, const std::string& name) {
  const Schema schema = asked.schema();
  return schema.find_channel(name) != nullptr || schema.find_field(name) != nullptr;
}

/// A cursor, with the schema of the snapshot that it reads.
struct TypedCursor {
  Cursor cursor;
  Schema schema;
};

/// What decides the columns of a list of hits or groups.
struct Heading {
  Schema schema;
  Counting counting{};
  bool of_fleet = false;
};

/// The items in the package's list of that name.
inline py::object headed(const char* name, py::handle items, Heading heading) {
  return package_class(name)(items, std::move(heading));
}

STEMDB_RECORD(FleetHit, "FleetHit", score, event, matches, store, gap);

template <typename SomeHit>
py::object hits_object(const std::vector<SomeHit>& hits, const Cue& cue, Schema schema) {
  const TimeStyle style{schema};
  return headed("Hits", py::cast(hits),
                {Selection{.channels = cue.hit_channels}.part_of(std::move(schema)),
                 {},
                 std::is_same_v<SomeHit, FleetHit>});
}

template <>
struct Conversion<Kind> {
  static py::object to(Kind kind) { return py::str{name_of(kind)}; }
  static void from(py::handle object, Kind& kind) {
    kind = enum_from<Kind>(object, "kind", kind_names());
  }
};

STEMDB_ENUM(Precision, "precision", "float64", "float32");
STEMDB_ENUM(Metric, "metric", "distance", "cosine", "rotation");
STEMDB_RECORD(Channel, "Channel", name, kind, dimensions, precision, metric, scale, columns,
              separator, period, language);
STEMDB_RECORD(Field, "Field", name, channels, vigilance, weight, alpha, beta, size);
STEMDB_RECORD(Schema, "Schema", channels, fields, zone, time_scale, time_columns, end_columns);

}  // namespace stemdb::python
