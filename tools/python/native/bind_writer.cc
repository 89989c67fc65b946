#include "stemdb/store.h"
#include "tools/python/native/batches.h"
#include "tools/python/native/bindings.h"
#include "tools/python/native/cues.h"

namespace stemdb::python {

STEMDB_RECORD(Placement, "Placement", field, node, novel);
STEMDB_RECORD(Appended, "Appended", id, placements);

namespace {

Store open(const std::string& path, const std::optional<Schema>& schema, bool read_only,
           unsigned threads) {
  const Options options{.read_only = read_only, .threads = threads};
  return schema ? Store::open(path, *schema, options) : Store::open(path, options);
}

Appended append(Writer& writer, const py::dict& values) {
  const Event event = event_from(values, writer.schema());
  return without_gil([&] { return writer.append(event); });
}

EventId append_columns(Writer& writer, const py::dict& columns) {
  const Batch batch = batch_from(columns, writer.schema());
  return without_gil([&] { return writer.append(batch); });
}

void set_scale(Writer& writer, const std::string& channel, py::handle scale) {
  writer.set_scale(channel, scale_from(channel, scale, writer.schema()));
}

}  // namespace

void bind_writer(py::module_& module) {
  py::class_<Writer>(module, "Writer")
      .def("append", append)
      .def("append_columns", append_columns)
      .def("add_channel", &Writer::add_channel, WithoutGil{})
      .def("add_field", &Writer::add_field, WithoutGil{})
      .def("set_scale", set_scale)
      .def("set_property", &Writer::set_property)
      .def("commit", &Writer::commit, WithoutGil{});
  py::class_<Store, Reader>(module, "Store")
      .def("snapshot", &Store::snapshot)
      .def("write", &Store::write, WithoutGil{});
  module.def("open", open, WithoutGil{});
}

}  // namespace stemdb::python
