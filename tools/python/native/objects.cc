#include "tools/python/native/objects.h"

#include <cmath>

#include "stemdb/error.h"

namespace stemdb::python {

py::object package_class(const char* name) {
  static const py::handle package = py::module_::import("stemdb").release();
  return package.attr(name);
}

void expect_class(py::handle value, const char* name) {
  if (py::isinstance(value, package_class(name))) return;
  throw py::type_error(std::string{"expected a stemdb."} + name + ", not " +
                       Py_TYPE(value.ptr())->tp_name);
}

void refuse_type(std::string_view subject, std::string_view wanted, py::handle value) {
  throw py::type_error("'" + std::string{subject} + "' takes " + std::string{wanted} + ", not " +
                       Py_TYPE(value.ptr())->tp_name);
}

void refuse_value(const std::string& message) { throw Error(ErrorCode::invalid_argument, message); }

bool is_missing(py::handle value) {
  // Going by name needs no import of pandas.
  const std::string_view type = Py_TYPE(value.ptr())->tp_name;
  if (type == "numpy.datetime64" || type == "numpy.timedelta64") {
    return py::bool_{value.attr("__ne__")(value)};
  }
  return value.is_none() || type == "NAType" || type == "NaTType" || type == "MaskedConstant";
}

std::string string_from(std::string_view subject, py::handle value) {
  if (!PyUnicode_Check(value.ptr())) refuse_type(subject, "a str", value);
  Py_ssize_t size = 0;
  const char* text = PyUnicode_AsUTF8AndSize(value.ptr(), &size);
  if (text == nullptr) throw py::error_already_set();
  return {text, static_cast<std::size_t>(size)};
}

double number_from(std::string_view subject, py::handle value) {
  if (PyFloat_Check(value.ptr())) return PyFloat_AS_DOUBLE(value.ptr());
  // NumPy would convert an array of one item, and drop the imaginary part of a complex number.
  if (PySequence_Check(value.ptr()) != 0 || PyComplex_Check(value.ptr())) {
    refuse_type(subject, "a number", value);
  }
  const double number = PyFloat_AsDouble(value.ptr());
  if (PyErr_Occurred() != nullptr) {
    if (PyErr_ExceptionMatches(PyExc_TypeError) == 0) throw py::error_already_set();
    PyErr_Clear();
    refuse_type(subject, "a number", value);
  }
  constexpr double exact = 0x1p53;
  // A Decimal, in which databases give wide integers, has a ratio but is no index.
  if (std::isfinite(number) && std::abs(number) >= exact &&
      (PyIndex_Check(value.ptr()) != 0 || py::hasattr(value, "as_integer_ratio")) &&
      !py::int_{py::reinterpret_borrow<py::object>(value)}.equal(py::float_{number})) {
    refuse_value("'" + std::string{subject} + "' would round " + std::string{py::str{value}} +
                 "; keep identifiers as text in a symbol channel");
  }
  return number;
}

bool bit_from(std::string_view subject, py::handle value) {
  const double number = number_from(subject, value);
  if (number != 0 && number != 1) {
    refuse_value("'" + std::string{subject} + "' takes 0 or 1, not " + std::string{py::str{value}});
  }
  return number == 1;
}

py::tuple parts_of(std::string_view subject, std::string_view wanted, py::handle value) {
  PyObject* object = value.ptr();
  if (PySequence_Check(object) == 0 || PyUnicode_Check(object) || PyBytes_Check(object)) {
    refuse_type(subject, wanted, value);
  }
  // An array converts all its items at once far faster than one by one.
  if (PyObject_CheckBuffer(object) != 0 && py::hasattr(value, "tolist") &&
      !py::hasattr(value, "mask")) {
    return parts_of(subject, wanted, value.attr("tolist")());
  }
  return {py::reinterpret_borrow<py::object>(value)};
}

py::tuple members_of(std::string_view subject, std::string_view wanted, py::handle value) {
  if (!PyAnySet_Check(value.ptr())) return parts_of(subject, wanted, value);
  const py::module_ builtins = py::module_::import("builtins");
  return {builtins.attr("sorted")(value, py::arg("key") = builtins.attr("str"))};
}

}  // namespace stemdb::python
