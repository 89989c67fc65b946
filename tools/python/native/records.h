// Converts the library's plain structs to and from the package's dataclasses of the same names, and
// its enums to and from text. Each binding file lists the types that only it uses.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <array>

#include "stemdb/count.h"
#include "stemdb/cue.h"
#include "tools/python/native/events.h"
#include "tools/python/native/objects.h"
#include "tools/python/native/times.h"

namespace stemdb::python {

/// A specialisation has `to(value)`, `from(object, value)` or both, and but for an enum
/// `python_name`.
template <typename T>
struct Conversion {};

/// pybind11 3 claims every enum for a caster of its own, so those are converted as members only.
template <typename T>
concept Converted = !std::is_enum_v<T> && requires {
  Conversion<T>::python_name;
};

template <typename T>
struct Caster {
  PYBIND11_TYPE_CASTER(T, py::detail::const_name("object"));

  bool load(py::handle object, bool /*convert*/) {
    Conversion<T>::from(object, value);
    return true;
  }
  static py::handle cast(const T& given, py::return_value_policy /*policy*/,
                         py::handle /*parent*/) {
    return Conversion<T>::to(given).release();
  }
};

template <typename T>
py::object member_object(const T& member) {
  if constexpr (std::is_enum_v<T>) {
    return Conversion<T>::to(member);
  } else {
    return py::cast(member);
  }
}

template <typename T>
void read_member(py::handle object, const char* name, T& member) try {
  if constexpr (std::is_enum_v<T>) {
    Conversion<T>::from(object.attr(name), member);
  } else {
    member = object.attr(name).cast<T>();
  }
} catch (const py::cast_error&) {
  throw py::type_error("'" + std::string{name} + "' cannot be " +
                       std::string{py::repr(object.attr(name))});
}

template <typename T>
T enum_from(py::handle value, const char* type, const auto& names) {
  const std::string name = string_from(type, value);
  const auto found = std::find(names.begin(), names.end(), name);
  if (found != names.end()) return static_cast<T>(found - names.begin());
  const py::object known = py::cast(std::vector(names.begin(), names.end()));
  refuse_value(std::string{type} + ": '" + name + "' is none of " + std::string{py::repr(known)});
}

// Applies a macro to each of up to 24 arguments.
#define STEMDB_EACH(macro, ...) \
  STEMDB_SCAN(STEMDB_SCAN(STEMDB_SCAN(STEMDB_STEP(macro, __VA_ARGS__, ))))
#define STEMDB_SCAN(...) STEMDB_ONCE(STEMDB_ONCE(STEMDB_ONCE(STEMDB_ONCE(__VA_ARGS__))))
#define STEMDB_ONCE(...) STEMDB_SAME(STEMDB_SAME(__VA_ARGS__))
#define STEMDB_SAME(...) __VA_ARGS__
#define STEMDB_STEP(macro, first, ...) \
  macro(first) __VA_OPT__(STEMDB_AGAIN STEMDB_CALL(macro, __VA_ARGS__))
#define STEMDB_AGAIN() STEMDB_STEP
#define STEMDB_CALL ()

#define STEMDB_GIVE(member) members[#member] = member_object(value.member);
#define STEMDB_TAKE(member) read_member(object, #member, value.member);

/// The struct `Type` is the dataclass `name`, with these members.
#define STEMDB_RECORD(Type, name, ...)                 \
  template <>                                          \
  struct Conversion<Type> {                            \
    static constexpr const char* python_name = name;   \
    static py::object to(const auto& value) {          \
      py::dict members;                                \
      STEMDB_EACH(STEMDB_GIVE, __VA_ARGS__)            \
      return package_class(name)(**members);           \
    }                                                  \
    static void from(py::handle object, auto& value) { \
      expect_class(object, name);                      \
      STEMDB_EACH(STEMDB_TAKE, __VA_ARGS__)            \
    }                                                  \
  }

/// The names are those of the enum's values, in order.
#define STEMDB_ENUM(Type, name, ...)                                                        \
  template <>                                                                               \
  struct Conversion<Type> {                                                                 \
    static constexpr std::array names{__VA_ARGS__};                                         \
    static py::object to(auto value) { return py::str{names.at(static_cast<int>(value))}; } \
    static void from(py::handle object, auto& value) {                                      \
      value = enum_from<Type>(object, name, names);                                         \
    }                                                                                       \
  }

template <>
struct Conversion<Time> {
  static constexpr const char* python_name = "datetime";
  static py::object to(Time time) { return to_time(time); }
};

template <>
struct Conversion<Duration> {
  static constexpr const char* python_name = "timedelta";
  static py::object to(Duration duration) { return to_timedelta(duration); }
  static void from(py::handle object, Duration& value) { value = duration_from(object); }
};

template <>
struct Conversion<Interval> {
  static constexpr const char* python_name = "Between";
  static py::object to(const Interval& span) {
    return package_class(python_name)(to_time(span.from), to_time(span.to));
  }
};

template <>
struct Conversion<Event> {
  static constexpr const char* python_name = "dict";
  static py::object to(const Event& event) { return to_dict(event); }
};

STEMDB_RECORD(WordMatch, "WordMatch", word, share, distance);
STEMDB_RECORD(Match, "Match", channel, similarity, weight, vigilance, present, scale, auto_scale,
              negated, words);
STEMDB_RECORD(Hit, "Hit", score, event, matches);
STEMDB_RECORD(Summary, "Summary", least, mean, greatest);

}  // namespace stemdb::python

template <stemdb::python::Converted T>
struct pybind11::detail::type_caster<T> : stemdb::python::Caster<T> {};
