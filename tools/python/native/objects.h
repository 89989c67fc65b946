// Reads Python's plain objects strictly, and finds the package's own classes. Needs the GIL.
#pragma once

#include <pybind11/pybind11.h>

#include <string>
#include <string_view>

namespace stemdb::python {

namespace py = pybind11;

/// A class that the package exports, such as "Between".
py::object package_class(const char* name);
/// Raises TypeError unless the value is of that class.
void expect_class(py::handle value, const char* name);

/// Raises TypeError: "'subject' takes `wanted`, not" the value's type.
[[noreturn]] void refuse_type(std::string_view subject, std::string_view wanted, py::handle value);
/// Raises InvalidArgument.
[[noreturn]] void refuse_value(const std::string& message);

/// None, pandas' NA, any NaT, or a masked entry. NaN is a number.
bool is_missing(py::handle value);

std::string string_from(std::string_view subject, py::handle value);
/// Refuses an integer that a double cannot hold.
double number_from(std::string_view subject, py::handle value);
/// Takes 0, 1, False and True.
bool bit_from(std::string_view subject, py::handle value);

/// The items of a list, tuple, array or the like. Text, mappings and sets are refused. A masked
/// item does not become None, which in a cue would match anything.
py::tuple parts_of(std::string_view subject, std::string_view wanted, py::handle value);
/// The same, but a set gives its items in sorted order, since its own differs from run to run.
py::tuple members_of(std::string_view subject, std::string_view wanted, py::handle value);

}  // namespace stemdb::python
