#include "stemdb/io.h"
#include "tools/python/native/bindings.h"

namespace stemdb::python {

STEMDB_ENUM(ImportOptions::Format, "format", "detect", "csv", "tsv", "jsonl", "json");
STEMDB_ENUM(ImportOptions::Decimal, "decimal", "detect", "point", "comma");
STEMDB_ENUM(ImportOptions::Epoch, "epoch", "detect", "s", "ms", "us", "ns", "m", "h", "d");
STEMDB_ENUM(ImportOptions::Order, "order", "detect", "rising", "falling", "any");
STEMDB_ENUM(ImportOptions::Quoting, "quoting", "detect", "csv", "none");
STEMDB_ENUM(TimeConventions::ClockChange, "clock_change", "refuse", "earlier", "later");
STEMDB_RECORD(Imported, "Imported", events, skipped, schema, stated, new_nodes, notices);

namespace {

// It borrows the callbacks from `object`, so that the options can be used without the GIL.
ImportOptions import_options_from(py::handle object) {
  ImportOptions value;
  read_member(object, "schema", value.schema);
  STEMDB_EACH(STEMDB_TAKE, dry_run, skip_bad, again, kind, ignore, time, end, zone, input_zone)
  STEMDB_EACH(STEMDB_TAKE, day_first, month_first, epoch, clock_change, format, encoding)
  STEMDB_EACH(STEMDB_TAKE, delimiter, decimal, columns, skip_lines, short_rows, missing, keep_na)
  STEMDB_EACH(STEMDB_TAKE, time_format, origin, order, array, quoting)
  if (py::bool_{object.attr("follow")}) value.follow = recording_from(object);
  const auto callback = [&](const char* name) {
    return [function = py::handle{object.attr(name).ptr()}](const auto& argument) {
      heed_signals();
      if (function.is_none()) return;
      const py::gil_scoped_acquire gil;
      function(argument);
    };
  };
  value.on_progress = callback("on_progress");
  value.on_notice = callback("on_notice");
  return value;
}

Imported import_into(py::handle store, const std::vector<std::filesystem::path>& files,
                     py::handle keywords) {
  const ImportOptions options = import_options_from(keywords);
  if (py::isinstance<Store>(store)) {
    auto open = store.cast<Store>();
    return without_gil([&] { return import_files(open, files, options); });
  }
  const auto path = store.cast<std::filesystem::path>();
  const Options opening = options_from(keywords.attr("timeout"));
  return without_gil([&] { return import_files(path, files, options, opening); });
}

}  // namespace

void bind_io(py::module_& module) {
  module.def("import_files", import_into)
      .def("parse_schema", [](const std::string& toml) { return parse_schema(toml); })
      .def(
          "read_schema", [](const std::filesystem::path& file) { return read_schema(file); },
          WithoutGil{})
      .def("format_schema", format_schema);
}

}  // namespace stemdb::python
