#include "tools/formats/event_printer.h"

#include <fmt/format.h>

#include <algorithm>

#include "tools/cli/console.h"
#include "tools/formats/csv_cell.h"
#include "tools/formats/json_writer.h"
#include "tools/formats/scale_text.h"
#include "tools/formats/text.h"

namespace stemdb::tools {
namespace {

// The parts that take a CSV column each, under names that import joins again. Any other vector is
// one cell.
std::vector<std::string> csv_parts(const Channel& channel) {
  if (channel.kind == Kind::geo) return {"latitude", "longitude"};
  if (channel.kind != Kind::vector || channel.columns.size() != channel.dimensions) return {};
  if (channel.dimensions == 2) return {"x", "y"};
  if (channel.dimensions == 3) return {"x", "y", "z"};
  return {};
}

void append_csv_value(std::string& out, const Value& value, const Channel& channel,
                      bool digits_are_labels) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    return append_csv_text(out, *text, digits_are_labels);
  }
  if (const auto* number = std::get_if<double>(&value)) return append_measurement(out, *number);
  if (const auto* point = std::get_if<GeoPoint>(&value)) {
    append_measurement(out, point->latitude);
    return append_measurement(out += ',', point->longitude);
  }
  if (!csv_parts(channel).empty()) {
    for (const double part : std::get<Vector>(value)) {
      append_vector_part(out, part, channel);
      out += ',';
    }
    return out.pop_back();
  }
  const auto* labels = std::get_if<Labels>(&value);
  const auto plain = [](const std::string& label) { return is_plain_label(label, "|"); };
  if (labels != nullptr && !labels->empty() && channel.separator == "|" &&
      std::all_of(labels->begin(), labels->end(), plain)) {
    return append_csv_cell(out, fmt::to_string(fmt::join(*labels, "|")));
  }
  std::string array;
  append_json_value(array, value, channel);
  append_csv_cell(out, array);
}

std::string three_decimals(double score) {
  // Only a full match is shown as 1.000.
  return fmt::format("{:.3f}", score < 1 ? std::min(score, 0.999) : score);
}

}  // namespace

std::string table_cell(const Value& value, const Channel& channel) {
  constexpr std::size_t most_bytes = 100;
  constexpr std::size_t most_parts = 4;
  std::string out;
  if (const auto* text = std::get_if<std::string>(&value)) {
    out = text->empty() ? "\"\"" : shorten(*text, most_bytes + 1);
  } else if (const auto* number = std::get_if<double>(&value)) {
    append_number(out, *number);
  } else if (const auto* labels = std::get_if<Labels>(&value)) {
    out = labels->empty() ? "[]" : fmt::to_string(fmt::join(*labels, "|"));
  } else if (const auto* bits = std::get_if<Bits>(&value)) {
    for (const bool bit : *bits) out += bit ? '1' : '0';
  } else if (const auto* point = std::get_if<GeoPoint>(&value)) {
    out = fmt::format("{},{}", point->latitude, point->longitude);
  } else if (const auto& parts = std::get<Vector>(value); parts.size() > most_parts) {
    out = fmt::format("{:.3g},{:.3g},... ({})", parts[0], parts[1], parts.size());
  } else {
    for (const double part : parts)
      append_vector_part(out += out.empty() ? "" : ",", part, channel);
  }
  return shorten(out, most_bytes);
}

std::string json_matches(const std::vector<Match>& matches) {
  std::string out;
  for (const Match& match : matches) {
    out += fmt::format(
        R"({}{{"channel":{},"similarity":{},"weight":{},"vigilance":{},"present":{}{}}})",
        out.empty() ? "" : ",", json_string(match.channel), match.similarity, match.weight,
        match.vigilance, match.present, json_scale_members(match.scale, match.auto_scale));
  }
  return '[' + out + ']';
}

std::string describe_matches(const std::vector<Match>& matches) {
  std::string out;
  for (const Match& match : matches) {
    out += (out.empty() ? "" : ", ") + match.channel + ' ';
    out += match.present ? three_decimals(match.similarity) : "missing";
    if (match.weight == 0 && match.vigilance == 1) {
      out += " (filter)";
      continue;
    }
    if (match.weight != 1) out += fmt::format(" x{}", match.weight);
    if (!match.scale.empty())
      out += " (scale " + scale_text(match.channel, match.scale, match.auto_scale) + ')';
    if (match.vigilance > 0) out += fmt::format(" (needs {})", match.vigilance);
  }
  return out;
}

EventPrinter::EventPrinter(Format format, Schema schema, Detail detail)
    : format_(format),
      schema_(std::move(schema)),
      detail_(detail),
      zone_(schema_),
      table_(header()) {
  for (const Channel& channel : schema_.channels) {
    digits_are_labels_.push_back(is_identifier_column(channel.name));
  }
  if (format_ == Format::csv) print_csv_header(header());
}

std::vector<std::string> EventPrinter::header() const {
  const bool csv = format_ == Format::csv;
  std::vector<std::string> names{"_id"};
  if (detail_ != Detail::events) names.emplace_back("_score");
  names.insert(names.end(), {"time", "end"});
  for (const Channel& channel : schema_.channels) {
    const auto parts = csv ? csv_parts(channel) : std::vector<std::string>{};
    if (parts.empty()) names.push_back(channel.name);
    for (const std::string& part : parts) names.push_back(channel.name + '.' + part);
  }
  for (const Field& field : schema_.fields) names.push_back((csv ? "_nodes." : "") + field.name);
  if (detail_ == Detail::matches) names.emplace_back("_explain");
  return names;
}

std::uint64_t EventPrinter::add(Cursor cursor, std::uint64_t limit) {
  std::uint64_t added = 0;
  for (; added < limit; ++added) {
    const auto event = cursor.next();
    if (!event) break;
    add(*event);
  }
  return added;
}

void EventPrinter::add_row(const Event& event, const Hit* hit) {
  if (format_ == Format::table) return add_table_row(event, hit);
  line_.clear();
  if (format_ == Format::jsonl) {
    append_json(event, hit);
  } else {
    append_csv(event, hit);
  }
  print(line_ += '\n');
}

void EventPrinter::add_table_row(const Event& event, const Hit* hit) {
  std::vector<std::string> row{std::to_string(event.id)};
  if (detail_ != Detail::events) row.push_back(hit != nullptr ? three_decimals(hit->score) : "");
  row.push_back(zone_.format(event.time));
  row.push_back(event.end ? zone_.format(*event.end) : "");
  for (const Channel& channel : schema_.channels) {
    const auto found = event.values.find(channel.name);
    row.push_back(found == event.values.end() ? "" : table_cell(found->second, channel));
  }
  for (const Field& field : schema_.fields) {
    const auto found = event.nodes.find(field.name);
    row.push_back(found == event.nodes.end() ? "" : std::to_string(found->second));
  }
  if (detail_ == Detail::matches)
    row.push_back(hit != nullptr ? describe_matches(hit->matches) : "");
  table_.add(std::move(row));
}

void EventPrinter::append_json(const Event& event, const Hit* hit) {
  line_ += "{\"_id\":" + std::to_string(event.id) + ',';
  if (hit != nullptr) line_ += fmt::format("\"_score\":{},", hit->score);
  append_json_members(line_, event, schema_, zone_);
  if (hit != nullptr && detail_ == Detail::matches) {
    line_ += ",\"_explain\":" + json_matches(hit->matches);
  }
  line_ += '}';
}

void EventPrinter::append_csv(const Event& event, const Hit* hit) {
  line_ += std::to_string(event.id) + ',';
  if (detail_ != Detail::events) line_ += hit != nullptr ? fmt::format("{},", hit->score) : ",";
  line_ += zone_.format(event.time) + ',';
  if (event.end) line_ += zone_.format(*event.end);
  for (std::size_t i = 0; i < schema_.channels.size(); ++i) {
    const Channel& channel = schema_.channels[i];
    const auto found = event.values.find(channel.name);
    if (found == event.values.end()) {
      line_.append(std::max<std::size_t>(csv_parts(channel).size(), 1), ',');
    } else {
      append_csv_value(line_ += ',', found->second, channel, digits_are_labels_[i]);
    }
  }
  for (const Field& field : schema_.fields) {
    const auto found = event.nodes.find(field.name);
    line_ += found == event.nodes.end() ? "," : ',' + std::to_string(found->second);
  }
  if (detail_ != Detail::matches) return;
  line_ += ',';
  if (hit != nullptr) append_csv_text(line_, describe_matches(hit->matches));
}

}  // namespace stemdb::tools
