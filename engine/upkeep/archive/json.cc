#include "engine/upkeep/archive/json.h"

namespace stemdb::engine::upkeep {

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
  return (json == "inf" ? 1 : -1) * std::numeric_limits<double>::infinity();
}

}  // namespace stemdb::engine::upkeep
