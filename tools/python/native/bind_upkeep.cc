#include "stemdb/upkeep.h"
#include "tools/python/native/bindings.h"
#include "tools/python/native/cues.h"

namespace stemdb::python {

STEMDB_RECORD(Contents, "Contents", events, labels, nodes, scripts, episodes, mems);
STEMDB_RECORD(Fault, "Fault", what, span, events);
STEMDB_RECORD(Findings, "Findings", faults, contents);
STEMDB_RECORD(Compaction, "Compaction", bytes_before, bytes_after);
STEMDB_RECORD(Deleted::FieldNodes, "FieldNodes", removed, surviving);
STEMDB_RECORD(Deleted, "Deleted", events, span, episodes, mems, labels, nodes, scripts, kept_labels,
              kept_episodes, tallies);

namespace {

template <class Target>
py::object delete_selected(Target& target, const std::vector<EventId>& ids, py::handle during,
                           py::handle where, py::handle unless, bool preview) {
  Deletion deletion{.ids = ids, .preview = preview};
  const Schema& schema = target.schema();
  if (!during.is_none()) {
    deletion.selection =
        Selection{interval_from(during, schema), filter_from(where, unless, schema)};
  }
  return answer(Schema{schema}, [&] { return delete_events(target, deletion); });
}

}  // namespace

void bind_upkeep(py::module_& module) {
  module.def("delete", delete_selected<Store>)
      .def("delete", delete_selected<Writer>)
      .def("check", check, WithoutGil{})
      .def("salvage", salvage, WithoutGil{})
      .def("backup", py::overload_cast<const Store&, const std::filesystem::path&>(backup),
           WithoutGil{})
      .def("backup",
           py::overload_cast<const std::filesystem::path&, const std::filesystem::path&>(backup),
           WithoutGil{})
      .def("destroy", Store::destroy, WithoutGil{})
      .def("compact", compact, WithoutGil{});
}

}  // namespace stemdb::python
