// The only file of the library that sees a JSON parser.
#include "engine/upkeep/archive_lines.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "engine/upkeep/archive_members.h"
#include "engine/values/refusal.h"
#include "stemdb/upkeep.h"
#include "storage/system/checksum.h"

namespace stemdb::engine::upkeep {
namespace {

using Json = nlohmann::json;

constexpr int max_depth = 16;
constexpr double infinity = std::numeric_limits<double>::infinity();

template <class T, template <class...> class Template>
constexpr bool is_a = false;
template <template <class...> class Template, class... Args>
constexpr bool is_a<Template<Args...>, Template> = true;

// Writing and reading share members(), so neither takes a constant.
template <class T>
Json write(T& x);
template <class T>
void read(const Json& json, T& x);

struct MemberWriter {
  Json object = Json::object();

  template <class T>
  MemberWriter& operator()(const char* name, T& x) {
    if constexpr (is_a<T, std::optional>) {
      if (!x) return *this;
    } else if constexpr (is_a<T, std::map>) {
      if (x.empty()) return *this;
    }
    object[name] = write(x);
    return *this;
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
      read(*member, x);
    } catch (const Error& error) {
      refuse("in '{}', {}", name, error.what());
    }
    return *this;
  }
};

template <class T>
Json write(T& x) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isinf(x) ? Json(x > 0 ? "inf" : "-inf") : Json(x);  // NaN becomes null.
  } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, std::string>) {
    return x;
  } else if constexpr (std::is_enum_v<T>) {
    return names_of(x)[static_cast<std::size_t>(x)];
  } else if constexpr (std::is_same_v<T, Time>) {
    return x.time_since_epoch().count();
  } else if constexpr (std::is_same_v<T, Duration>) {
    return x.count();
  } else if constexpr (std::is_same_v<T, GeoPoint>) {
    return Json::array({x.latitude, x.longitude});
  } else if constexpr (std::is_same_v<T, Bits>) {
    return std::vector<int>(x.begin(), x.end());
  } else if constexpr (std::is_same_v<T, Value>) {
    return std::visit([](auto& value) { return write(value); }, x);
  } else if constexpr (is_a<T, std::optional>) {
    return x ? write(*x) : Json();
  } else if constexpr (is_a<T, std::vector>) {
    Json array = Json::array();
    for (auto& item : x) array.push_back(write(item));
    return array;
  } else if constexpr (is_a<T, std::map>) {
    Json object;
    for (auto& [key, value] : x) object[key] = write(value);
    return object;
  } else {
    MemberWriter writer;
    members(x, writer);
    return std::move(writer.object);
  }
}

void expect_json(bool found, std::string_view wanted) {
  if (!found) refuse("expected {}", wanted);
}

template <class T>
T read_as(const Json& json) {
  T x{};
  read(json, x);
  return x;
}

// A store takes a vector for bits or a place.
Value read_value(const Json& json) {
  if (json.is_string()) return json.get<std::string>();
  if (!json.is_array()) return read_as<double>(json);
  if (json.empty() || json.front().is_string()) return read_as<Labels>(json);
  return read_as<Vector>(json);
}

double read_real(const Json& json) {
  if (json.is_number()) return json.get<double>();
  if (json.is_null()) return std::numeric_limits<double>::quiet_NaN();
  expect_json(json == "inf" || json == "-inf", "a number");
  return json == "inf" ? infinity : -infinity;
}

template <class T>
void read(const Json& json, T& x) {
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
    const auto names = names_of(x);
    const auto name = std::find(names.begin(), names.end(), read_as<std::string>(json));
    expect_json(name != names.end(), "a name that the format lists");
    x = static_cast<T>(name - names.begin());
  } else if constexpr (std::is_same_v<T, Time> || std::is_same_v<T, Duration>) {
    x = T{Duration{read_as<std::int64_t>(json)}};
  } else if constexpr (std::is_same_v<T, Value>) {
    x = read_value(json);
  } else if constexpr (is_a<T, std::optional>) {
    if (!json.is_null()) read(json, x.emplace());
  } else if constexpr (is_a<T, std::vector>) {
    expect_json(json.is_array(), "an array");
    x.clear();
    for (const Json& item : json) read(item, x.emplace_back());
  } else if constexpr (is_a<T, std::map>) {
    expect_json(json.is_object(), "an object");
    for (const auto& item : json.items()) read(item.value(), x[item.key()]);
  } else {
    expect_json(json.is_object(), "an object");
    MemberReader reader{json};
    members(x, reader);
    expect_json(reader.found == json.size(), "only the members that the format lists");
  }
}

template <std::size_t index = 0>
Line read_line(std::string_view name, const Json& json) {
  if constexpr (index == line_names.size()) {
    refuse("this is no line of an archive");
  } else {
    if (name != line_names[index]) return read_line<index + 1>(name, json);
    return read_as<std::variant_alternative_t<index, Line>>(json);
  }
}

// Before parsing, which takes memory many times the size of the text.
void expect_within_limits(std::string_view text) {
  if (text.size() > limits::archive_line_bytes) {
    refuse("a line of an archive has at most {} bytes", limits::archive_line_bytes);
  }
  int depth = 0;
  std::size_t values = 1;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > max_depth) {
      refuse("JSON is nested more than {} deep", max_depth);
    }
    if ((c == ',' || c == '[' || c == '{') && ++values > limits::archive_line_values) {
      refuse("a line of an archive has at most {} values", limits::archive_line_values);
    }
  }
}

}  // namespace

std::string format_line(Line line) {
  Json json;
  json[line_names.at(line.index())] = std::visit([](auto& x) { return write(x); }, line);
  try {
    std::string text = json.dump();
    if (text.size() > limits::archive_line_values) expect_within_limits(text);
    return text;
  } catch (const Json::exception& error) {
    refuse("the store cannot be written as JSON: {}", error.what());
  }
}

Line parse_line(std::string_view text) {
  expect_within_limits(text);
  const Json json = Json::parse(text, nullptr, false);
  if (json.is_discarded()) refuse("not valid JSON");
  if (!json.is_object() || json.size() != 1) refuse("this is no line of an archive");
  return read_line(json.begin().key(), json.front());
}

void LineSum::add(std::string_view line) { sum_ += storage::checksum(storage::bytes_of(line)); }

std::string LineSum::text() const { return fmt::format("{:016x}", sum_); }

}  // namespace stemdb::engine::upkeep
