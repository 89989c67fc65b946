#include <unistd.h>

#include "stemdb/store.h"
#include "stemdb/syntax.h"
#include "tools/python/native/bindings.h"
#include "tools/python/native/cues.h"
#include "tools/python/native/events.h"

namespace stemdb::python {

STEMDB_RECORD(Placement, "Placement", field, node, novel);
STEMDB_RECORD(Appended, "Appended", id, placements);

namespace {

Store open(const std::string& path, const std::optional<Schema>& schema, bool read_only,
           unsigned threads, py::handle timeout) {
  Options options = options_from(timeout);
  options.read_only = read_only;
  options.threads = threads;
  return without_gil(
      [&] { return schema ? Store::open(path, *schema, options) : Store::open(path, options); });
}

Store in_memory(const Schema& schema, unsigned threads, py::handle timeout) {
  Options options = options_from(timeout);
  options.threads = threads;
  return Store::in_memory(schema, options);
}

Appended append(Writer& writer, const py::dict& values) {
  const Event event = event_from(values, writer.schema());
  return without_gil([&] { return writer.append(event); });
}

Appended replace(Writer& writer, EventId id, const py::dict& values) {
  const Event event = event_from(values, writer.schema());
  return without_gil([&] { return writer.replace(id, event); });
}

EventId append_columns(Writer& writer, const py::dict& columns) {
  const Batch batch = batch_from(columns, writer.schema());
  return without_gil([&] { return writer.append(batch); });
}

void set_period(Writer& writer, const std::string& channel, py::handle period) {
  writer.set_period(channel, py::isinstance<py::str>(period)
                                 ? parse_period(string_from(channel, period))
                                 : numbers_from(channel, period));
}

void set_scale(Writer& writer, const std::string& channel, py::handle scale) {
  writer.set_scale(channel, scale_from(channel, scale, writer.schema()));
}

}  // namespace

// Handlers run on the main thread alone, and a daemon thread that asked for the GIL while Python
// exits would abort the process.
void heed_signals() {
  if (gettid() != getpid()) return;
  const py::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

Options options_from(py::handle timeout) {
  return {.timeout = seconds_from("timeout", timeout), .on_wait = [](Duration) { heed_signals(); }};
}

void bind_writer(py::module_& module) {
  py::class_<Writer>(module, "Writer")
      .def("append", append)
      .def("append_columns", append_columns)
      .def("replace", replace)
      .def("snapshot", &Writer::snapshot, WithoutGil{})
      .def("add_channel", &Writer::add_channel, WithoutGil{})
      .def("add_field", &Writer::add_field, WithoutGil{})
      .def("set_scale", set_scale)
      .def("set_period", set_period)
      .def("set_language", &Writer::set_language, WithoutGil{})
      .def("set_property", &Writer::set_property)
      .def("commit", &Writer::commit, WithoutGil{});
  py::class_<Store, Reader>(module, "Store")
      .def("snapshot", &Store::snapshot)
      .def("scoped", &Store::scoped)
      .def("write", &Store::write, WithoutGil{});
  module.def("open", open).def("in_memory", in_memory);
}

}  // namespace stemdb::python
