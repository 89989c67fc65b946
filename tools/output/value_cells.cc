#include <algorithm>
#include <array>

#include "io/text/csv_cell.h"
#include "io/text/json.h"
#include "io/text/text.h"
#include "tools/output/cells.h"

namespace stemdb::tools {
namespace {

// A float32 channel's values take only the digits that they need.
std::string part_text(double number, const Channel& channel) {
  if (channel.precision == Precision::float32 && number != 0) {
    // Reading rounds twice, to double and then to float, which a few short forms do not survive.
    std::string brief = fmt::format("{}", static_cast<float>(number));
    if (static_cast<float>(parse_number(brief).value_or(0)) == static_cast<float>(number)) {
      return brief;
    }
  }
  return io::json_number(number);
}

Formatted json_value(const Value& value, const Channel& channel) {
  if (const auto* text = std::get_if<std::string>(&value)) return {io::json_string(*text)};
  if (const auto* number = std::get_if<double>(&value)) return {io::json_number(*number)};
  if (const auto* labels = std::get_if<Labels>(&value)) return json_array(*labels, io::json_string);
  if (const auto* parts = std::get_if<Vector>(&value)) {
    return json_array(*parts, [&](double part) { return part_text(part, channel); });
  }
  if (const auto* bits = std::get_if<Bits>(&value)) {
    return json_array(*bits, [](bool bit) { return bit ? "true" : "false"; });
  }
  const auto& point = std::get<GeoPoint>(value);
  return json_object({{"latitude", Formatted{io::json_number(point.latitude)}},
                      {"longitude", Formatted{io::json_number(point.longitude)}}});
}

std::string csv_value(const Value& value, const Channel& channel) {
  if (const auto* text = std::get_if<std::string>(&value)) return io::csv_text(*text, channel.name);
  const auto* labels = std::get_if<Labels>(&value);
  const auto plain = [](const std::string& label) { return io::is_plain_label(label, "|"); };
  const bool bare = labels != nullptr && !labels->empty() && channel.separator == "|" &&
                    std::all_of(labels->begin(), labels->end(), plain);
  return io::csv_cell(bare ? fmt::to_string(fmt::join(*labels, "|"))
                           : json_value(value, channel).text);
}

std::string table_value(const Value& value, const Channel& channel) {
  constexpr std::size_t most_bytes = 100;
  constexpr std::size_t most_parts = 4;
  std::string out;
  if (const auto* text = std::get_if<std::string>(&value)) {
    out = text->empty() ? "\"\"" : io::shorten(*text, most_bytes + 1);
  } else if (const auto* number = std::get_if<double>(&value)) {
    out = fmt::format("{}", *number);
  } else if (const auto* labels = std::get_if<Labels>(&value)) {
    out = labels->empty() ? "[]" : fmt::to_string(fmt::join(*labels, "|"));
  } else if (const auto* bits = std::get_if<Bits>(&value)) {
    for (const bool bit : *bits) out += bit ? '1' : '0';
  } else if (const auto* point = std::get_if<GeoPoint>(&value)) {
    out = fmt::format("{},{}", point->latitude, point->longitude);
  } else if (const auto& parts = std::get<Vector>(value); parts.size() > most_parts) {
    out = fmt::format("{:.3g},{:.3g},... ({})", parts[0], parts[1], parts.size());
  } else {
    out = joined(parts, ",", [&](double part) { return part_text(part, channel); });
  }
  return io::shorten(out, most_bytes);
}

}  // namespace

std::span<const char* const> part_names(const Channel& channel, Format format) {
  static constexpr std::array of_place{"latitude", "longitude"};
  static constexpr std::array of_vector{"x", "y", "z"};
  if (format != Format::csv) return {};
  if (channel.value_type() == ValueType::place) return of_place;
  const std::size_t parts = channel.columns.size();
  if (parts != channel.dimensions || parts < 2 || parts > 3 ||
      channel.value_type() != ValueType::vector)
    return {};
  return std::span{of_vector}.first(parts);
}

Datum label_cell(const std::string& label, const Channel* channel, Format format) {
  if (channel == nullptr) return Formatted{label};
  std::vector<Datum> cells;
  const Value value{label};
  add_value_cells(cells, &value, *channel, format);
  return cells[0];
}

void add_value_cells(std::vector<Datum>& row, const Value* value, const Channel& channel,
                     Format format) {
  const std::size_t parts = part_names(channel, format).size();
  if (value == nullptr) return row.resize(row.size() + std::max<std::size_t>(parts, 1));
  const auto add = [&](std::string&& text) { row.emplace_back(Formatted{std::move(text)}); };
  if (format == Format::table) return add(table_value(*value, channel));
  if (format == Format::jsonl) return add(json_value(*value, channel).text);
  if (parts == 0) return add(csv_value(*value, channel));
  const auto* point = std::get_if<GeoPoint>(value);
  for (const double part :
       point ? Vector{point->latitude, point->longitude} : std::get<Vector>(*value)) {
    add(part_text(part, channel));
  }
}

}  // namespace stemdb::tools
