// The extension module, and its exceptions.
#include "stemdb/error.h"
#include "stemdb/store.h"
#include "tools/python/native/bindings.h"

namespace stemdb::python {
namespace {

const char* exception_name(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument:
      return "InvalidArgument";
    case ErrorCode::not_found:
      return "NotFound";
    case ErrorCode::not_a_store:
      return "NotAStore";
    case ErrorCode::unsupported_format:
      return "UnsupportedFormat";
    case ErrorCode::damaged:
      return "Damaged";
    case ErrorCode::read_only:
      return "ReadOnly";
    case ErrorCode::busy:
      return "Busy";
    case ErrorCode::no_space:
      return "NoSpace";
    case ErrorCode::io:
      return "IOFailure";
  }
  return "Error";
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature.
void translate(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const Error& error) {
    // A path in the message need not be UTF-8.
    const py::object message = py::bytes{error.what()}.attr("decode")("utf-8", "backslashreplace");
    PyErr_SetObject(package_class(exception_name(error.code())).ptr(), message.ptr());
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
  bind_writer(module);
  bind_nodes(module);
  bind_episodes(module);
  bind_upkeep(module);
}
