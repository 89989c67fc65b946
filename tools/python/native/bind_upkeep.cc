#include <istream>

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

constexpr std::size_t archive_piece = std::size_t{1} << 20;

void archive_to(const std::filesystem::path& store, const py::function& write) {
  std::string piece;
  const auto pass_on = [&] {
    write(py::bytes{piece});
    piece.clear();
  };
  without_gil([&] {
    write_archive(store, [&](std::string_view line) {
      piece += line;
      if (piece.size() < archive_piece) return;
      const py::gil_scoped_acquire gil;
      pass_on();
    });
  });
  pass_on();
}

/// What a file's read() gives. It is used without the GIL.
class FileBytes : public std::streambuf {
 public:
  explicit FileBytes(py::handle read) : read_(read) {}

 private:
  int_type underflow() override {
    const py::gil_scoped_acquire gil;
    const py::object given = read_(archive_piece);
    if (!py::isinstance<py::bytes>(given)) refuse_type("archive", "a file of bytes", given);
    piece_ = given.cast<std::string>();
    setg(piece_.data(), piece_.data(), piece_.data() + piece_.size());
    return piece_.empty() ? traits_type::eof() : traits_type::to_int_type(piece_[0]);
  }

  py::handle read_;
  std::string piece_;
};

Contents restore_from(const py::function& read, const std::filesystem::path& target) {
  FileBytes bytes{read};
  std::istream archive{&bytes};
  archive.exceptions(std::ios::badbit);  // So that what read() raises gets through.
  return without_gil([&] { return restore(archive, target); });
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
      .def("write_archive", archive_to)
      .def("restore", restore_from)
      .def("destroy", Store::destroy, WithoutGil{})
      .def("compact", compact, WithoutGil{});
}

}  // namespace stemdb::python
