#include "tools/formats/json_writer.h"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <cmath>

#include "tools/formats/text.h"

namespace stemdb::tools {
namespace {

template <typename Items, typename Append>
void append_array(std::string& out, const Items& items, const Append& append) {
  out += '[';
  for (const auto& item : items) {
    append(item);
    out += ',';
  }
  if (!items.empty()) out.pop_back();
  out += ']';
}

}  // namespace

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    if (*at >= ' ' && *at <= '~') {
      if (*at == '"' || *at == '\\') out += '\\';
      out += *at++;
      continue;
    }
    const char* const start = at;
    const std::uint32_t character = utf8::next(at, end);
    if (character == '\n') {
      out += "\\n";
    } else if (is_control(character)) {
      out += fmt::format("\\u{:04x}", character);
    } else {
      out.append(start, at);
    }
  }
  out += '"';
}

std::string json_string(std::string_view text) {
  std::string out;
  append_json_string(out, text);
  return out;
}

void append_measurement(std::string& out, double number) {
  const std::size_t start = out.size();
  append_number(out, number);
  const bool needs_point = std::abs(number) >= 1e8 || (number == 0 && std::signbit(number));
  if (needs_point && out.find_first_of(".e", start) == std::string::npos) out += ".0";
}

void append_vector_part(std::string& out, double number, const Channel& channel) {
  if (channel.precision == Precision::float32 && number != 0) {
    // Reading rounds twice, to double and then to float, which a few short forms do not survive.
    const std::string brief = fmt::format("{}", static_cast<float>(number));
    if (static_cast<float>(parse_number(brief).value_or(0)) == static_cast<float>(number)) {
      out += brief;
      return;
    }
  }
  append_measurement(out, number);
}

void append_json_value(std::string& out, const Value& value, const Channel& channel) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    append_json_string(out, *text);
  } else if (const auto* number = std::get_if<double>(&value)) {
    append_measurement(out, *number);
  } else if (const auto* labels = std::get_if<Labels>(&value)) {
    append_array(out, *labels, [&](const std::string& label) { append_json_string(out, label); });
  } else if (const auto* vector = std::get_if<Vector>(&value)) {
    append_array(out, *vector, [&](double part) { append_vector_part(out, part, channel); });
  } else if (const auto* bits = std::get_if<Bits>(&value)) {
    append_array(out, *bits, [&](bool bit) { out += bit ? "true" : "false"; });
  } else {
    const auto& point = std::get<GeoPoint>(value);
    out += "{\"latitude\":";
    append_measurement(out, point.latitude);
    out += ",\"longitude\":";
    append_measurement(out, point.longitude);
    out += '}';
  }
}

void append_json_members(std::string& out, const Event& event, const Schema& schema,
                         const Zone& zone) {
  out += "\"time\":\"" + zone.format(event.time) + '"';
  if (event.end) out += ",\"end\":\"" + zone.format(*event.end) + '"';
  for (const Channel& channel : schema.channels) {
    const auto found = event.values.find(channel.name);
    if (found == event.values.end()) continue;
    out += ',';
    append_json_string(out, channel.name);
    out += ':';
    append_json_value(out, found->second, channel);
  }
  if (event.nodes.empty()) return;
  out += ",\"_nodes\":{";
  for (const auto& node : event.nodes) {
    append_json_string(out, node.first);
    out += ':' + std::to_string(node.second) + ',';
  }
  out.back() = '}';
}

}  // namespace stemdb::tools
