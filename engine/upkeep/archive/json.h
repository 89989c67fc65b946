// Turns plain data into JSON and back. For a struct X, this namespace has `members(X& x, member)`,
// which calls member("name", x.name) and so on. For an enum E, it has `names_of(Enum<E>)`. Those
// names are part of the format.
#pragma once

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "engine/values/refusal.h"
#include "stemdb/event.h"

namespace stemdb::engine::upkeep {

using Json = nlohmann::json;

template <class E>
struct Enum {};

void members(Interval& x, auto& member) { member("from", x.from)("to", x.to); }

template <class T, template <class...> class Template>
constexpr bool is_a = false;
template <template <class...> class Template, class... Args>
constexpr bool is_a<Template<Args...>, Template> = true;

// Writing and reading share members(), so neither takes a constant.
template <class T>
Json write_json(T& x);
template <class T>
void read_json(const Json& json, T& x);

struct MemberWriter {
  Json object = Json::object();

  template <class T>
  MemberWriter& operator()(const char* name, T& x) {
    if constexpr (is_a<T, std::optional>) {
      if (!x) return *this;
    } else if constexpr (is_a<T, std::map>) {
      if (x.empty()) return *this;
    }
    object[name] = write_json(x);
    return *this;
  }
  /// For a member that is left out while it is empty or 0.
  template <class T>
  MemberWriter& if_set(const char* name, T& x) {
    return x == T{} ? *this : (*this)(name, x);
  }
};

struct MemberReader {
  const Json& object;
  std::size_t found = 0;

  template <class T>
  MemberReader& operator()(const char* name, T& x) {
    const auto member = object.find(name);
    if (member == object.end()) {
      if (!is_a<T, std::optional> && !is_a<T, std::map>) refuse("'{}' is missing", name);
      return *this;
    }
    ++found;
    try {
      read_json(*member, x);
    } catch (const Error& error) {
      refuse("in '{}', {}", name, error.what());
    }
    return *this;
  }
  template <class T>
  MemberReader& if_set(const char* name, T& x) {
    return object.contains(name) ? (*this)(name, x) : *this;
  }
};

template <class T>
Json write_json(T& x) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isinf(x) ? Json(x > 0 ? "inf" : "-inf") : Json(x);  // NaN becomes null.
  } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, std::string>) {
    return x;
  } else if constexpr (std::is_enum_v<T>) {
    return names_of(Enum<T>{})[static_cast<std::size_t>(x)];
  } else if constexpr (std::is_same_v<T, Time>) {
    return x.time_since_epoch().count();
  } else if constexpr (std::is_same_v<T, Duration>) {
    return x.count();
  } else if constexpr (std::is_same_v<T, GeoPoint>) {
    return Json::array({x.latitude, x.longitude});
  } else if constexpr (std::is_same_v<T, Bits>) {
    return std::vector<int>(x.begin(), x.end());
  } else if constexpr (std::is_same_v<T, Value>) {
    return std::visit([](auto& value) { return write_json(value); }, x);
  } else if constexpr (is_a<T, std::optional>) {
    return x ? write_json(*x) : Json();
  } else if constexpr (is_a<T, std::vector>) {
    Json array = Json::array();
    for (auto& item : x) array.push_back(write_json(item));
    return array;
  } else if constexpr (is_a<T, std::map>) {
    Json object;
    for (auto& [key, value] : x) object[key] = write_json(value);
    return object;
  } else {
    MemberWriter writer;
    members(x, writer);
    return std::move(writer.object);
  }
}

inline void expect_json(bool found, std::string_view wanted) {
  if (!found) refuse("expected {}", wanted);
}

template <class T>
T read_as(const Json& json) {
  T x{};
  read_json(json, x);
  return x;
}

Value read_value(const Json& json);
double read_real(const Json& json);

template <class T>
void read_json(const Json& json, T& x) {
  if constexpr (std::is_floating_point_v<T>) {
    const double real = read_real(json);
    expect_json(!std::isfinite(real) || std::abs(real) <= std::numeric_limits<T>::max(), "a float");
    x = static_cast<T>(real);
  } else if constexpr (std::is_same_v<T, bool>) {
    expect_json(json.is_boolean(), "true or false");
    x = json.get<bool>();
  } else if constexpr (std::is_integral_v<T>) {
    expect_json(json.is_number_unsigned()
                    ? std::in_range<T>(json.get<std::uint64_t>())
                    : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>()),
                "a whole number in its range");
    x = json.get<T>();
  } else if constexpr (std::is_same_v<T, std::string>) {
    expect_json(json.is_string(), "a string");
    x = json.get<std::string>();
  } else if constexpr (std::is_enum_v<T>) {
    const auto names = names_of(Enum<T>{});
    const auto name = std::find(names.begin(), names.end(), read_as<std::string>(json));
    expect_json(name != names.end(), "a name that the format lists");
    x = static_cast<T>(name - names.begin());
  } else if constexpr (std::is_same_v<T, Time> || std::is_same_v<T, Duration>) {
    x = T{Duration{read_as<std::int64_t>(json)}};
  } else if constexpr (std::is_same_v<T, Value>) {
    x = read_value(json);
  } else if constexpr (is_a<T, std::optional>) {
    if (!json.is_null()) read_json(json, x.emplace());
  } else if constexpr (is_a<T, std::vector>) {
    expect_json(json.is_array(), "an array");
    x.clear();
    for (const Json& item : json) read_json(item, x.emplace_back());
  } else if constexpr (is_a<T, std::map>) {
    expect_json(json.is_object(), "an object");
    for (const auto& item : json.items()) read_json(item.value(), x[item.key()]);
  } else {
    expect_json(json.is_object(), "an object");
    MemberReader reader{json};
    members(x, reader);
    expect_json(reader.found == json.size(), "only the members that the format lists");
  }
}

}  // namespace stemdb::engine::upkeep
