// The extension module, and its exceptions.
#include "stemdb/error.h"
#include "stemdb/store.h"
#include "tools/python/native/bindings.h"

namespace stemdb::python {

STEMDB_ENUM(ErrorCode, "code", "InvalidArgument", "NotFound", "NotAStore", "UnsupportedFormat",
            "Damaged", "ReadOnly", "Busy", "NoSpace", "IOFailure");

namespace {

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature.
void translate(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const Error& error) {
    // A path in the message need not be UTF-8.
    const py::object message = py::bytes{error.what()}.attr("decode")("utf-8", "backslashreplace");
    const char* name = Conversion<ErrorCode>::names.at(static_cast<std::size_t>(error.code()));
    PyErr_SetObject(package_class(name).ptr(), message.ptr());
  }
}

}  // namespace
}  // namespace stemdb::python

PYBIND11_MODULE(_native, module) {
  using namespace stemdb::python;
  load_datetime_api();
  py::register_local_exception_translator(translate);
  module.def("version", stemdb::version);
  bind_reader(module);
  bind_fleet(module);
  bind_writer(module);
  bind_arrow(module);
  bind_recorder(module);
  bind_nodes(module);
  bind_episodes(module);
  bind_upkeep(module);
  bind_alter(module);
  bind_io(module);
}
