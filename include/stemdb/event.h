// One occurrence: a time, perhaps an end, and values for any of the schema's channels.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "stemdb/export.h"
#include "stemdb/time.h"

namespace stemdb {

using EventId = std::uint64_t;  ///< Counts up from 1 in order of arrival, and is never reused.
using NodeId = std::uint32_t;   ///< Counts up from 0 within a field, and is never reused.

using Labels = std::vector<std::string>;
using Vector = std::vector<double>;
using Bits = std::vector<bool>;

/// Degrees: latitude from -90 to 90, longitude from -180 to 360.
struct GeoPoint {
  double latitude = 0;
  double longitude = 0;

  bool operator==(const GeoPoint&) const = default;
};

/// A symbol or text is a UTF-8 string. A set keeps its order and drops repeats. Numbers are finite.
using Value = std::variant<std::string, Labels, double, Vector, Bits, GeoPoint>;

struct STEMDB_API Event {
  Event() = default;
  explicit Event(Time start, std::optional<Time> until = {}) : time(start), end(until) {}

  Event& set(std::string_view channel, Value value);
  Event& set(std::string_view channel, double number);
  Event& set(std::string_view channel, std::initializer_list<double> vector);
  Event& set(std::string_view channel, std::initializer_list<const char*> labels);

  [[nodiscard]] bool has(std::string_view channel) const { return values.contains(channel); }

  /// These throw not_found if the event lacks the channel, and invalid_argument for another kind.
  [[nodiscard]] const std::string& label(std::string_view channel) const;
  [[nodiscard]] const std::string& text(std::string_view channel) const;
  [[nodiscard]] const Labels& labels(std::string_view channel) const;
  [[nodiscard]] double number(std::string_view channel) const;
  [[nodiscard]] const Vector& vector(std::string_view channel) const;
  [[nodiscard]] const Bits& bits(std::string_view channel) const;
  [[nodiscard]] GeoPoint geo(std::string_view channel) const;

  bool operator==(const Event&) const = default;

  EventId id = 0;  ///< Given by the store; ignored by append.
  Time time{};
  std::optional<Time> end;
  std::map<std::string, Value, std::less<>> values;
  std::map<std::string, NodeId, std::less<>> nodes;  ///< By field. Learned; ignored by append.
};

}  // namespace stemdb
