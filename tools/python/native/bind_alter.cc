#include "stemdb/alter.h"
#include "stemdb/io.h"
#include "tools/python/native/bindings.h"

namespace stemdb::python {

STEMDB_RECORD(Altered::Misfit, "Misfit", text, count, event);
STEMDB_RECORD(Altered::Conversion, "Conversion", before, after, converted, rounded, missing,
              unconverted, misfits);
STEMDB_RECORD(Altered, "Altered", renamed, dropped, conversions, fields, scripts, dropped_scripts,
              dropped_episodes, lost_episodes, tallies);

namespace {

Altered alter_store(Store& store, py::handle keywords) {
  Alteration alteration;
  read_member(keywords, "rename", alteration.rename);
  read_member(keywords, "drop", alteration.drop);
  read_member(keywords, "kind", alteration.kind);
  read_member(keywords, "missing", alteration.missing);
  read_member(keywords, "drop_scripts", alteration.drop_scripts);
  read_member(keywords, "allow_loss", alteration.allow_loss);
  read_member(keywords, "preview", alteration.preview);
  return without_gil([&] { return alter(store, alteration); });
}

}  // namespace

void bind_alter(py::module_& module) {
  module.def("alter", alter_store).def("channel_of_kind", channel_of_kind);
}

}  // namespace stemdb::python
