#include "engine/upkeep/alter/conversion.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "engine/schema/schema_rules.h"
#include "engine/write/event_encoder.h"
#include "stemdb/limits.h"
#include "stemdb/syntax.h"

namespace stemdb::engine::upkeep {
namespace {

std::string_view set_separator(const Channel& channel) {
  return channel.separator.empty() ? std::string_view{"|"} : channel.separator;
}

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// Blanks around a part, and runs of them as the separator, count for nothing. It stops once there
// are more than any value has.
std::vector<std::string_view> split_at(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0;
       !text.empty() && at <= text.size() && parts.size() <= limits::dimensions;) {
    const std::string_view part = text.substr(at, text.find(separator, at) - at);
    if (!part.empty() || separator != " ") parts.push_back(without_blanks(part));
    at += part.size() + separator.size();
  }
  return parts;
}

std::string significant_digits(std::string_view number) {
  std::string digits{number.substr(0, number.find_first_of("eE"))};
  std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
  digits.erase(0, digits.find_first_not_of('0'));
  return digits.erase(digits.find_last_not_of('0') + 1);
}

// 7.50 is 7.5, but 007 is not 7, and a double must not lose a digit or tell ids apart by luck.
std::optional<double> faithful_number(std::string_view text) {
  const auto number = parse_number(text);
  if (!number) return {};
  text.remove_prefix(text.find_first_not_of("+-"));
  const std::size_t whole_digits = std::min(text.find_first_of(".eE"), text.size());
  if (whole_digits > 1 && text.front() == '0') return {};
  if (text.size() <= 15 && std::isnormal(*number)) return number;
  if (whole_digits == text.size() && std::abs(*number) >= 0x1p53) return {};
  const std::string typed = significant_digits(text);
  const bool is_kept =
      typed == significant_digits(fmt::format("{}", *number)) ||
      typed == significant_digits(fmt::format("{:.{}e}", *number,
                                              std::clamp<std::size_t>(typed.size(), 1, 800) - 1));
  return is_kept ? number : std::nullopt;
}

// A float32 channel is meant to round.
std::optional<Vector> faithful_numbers(const auto& parts, const Channel& to) {
  Vector numbers;
  for (const std::string_view part : parts) {
    const auto number =
        to.precision == Precision::float32 ? parse_number(part) : faithful_number(part);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<Vector> numbers_spelled(std::string_view text, const Channel& to) {
  text = without_blanks(text);
  if (to.value_type() == ValueType::number) return faithful_numbers(std::array{text}, to);
  if (to.value_type() == ValueType::bits && text.size() <= limits::dimensions &&
      text.find_first_not_of("01") == std::string_view::npos) {
    Vector bits;
    for (const char bit : text) bits.push_back(bit - '0');
    return bits;
  }
  if ((text.starts_with('[') && text.ends_with(']')) ||
      (text.starts_with('(') && text.ends_with(')')))
    text = text.substr(1, text.size() - 2);
  if (!to.separator.empty()) return faithful_numbers(split_at(text, to.separator), to);
  return faithful_numbers(split_at(text, text.find(',') != std::string_view::npos ? "," : " "), to);
}

// For a value of a channel of numbers, in any form that append takes.
Vector own_numbers(const Value& value) {
  if (const auto* one = std::get_if<double>(&value)) return {*one};
  if (const auto* bits = std::get_if<Bits>(&value)) return {bits->begin(), bits->end()};
  if (const auto* place = std::get_if<GeoPoint>(&value)) return {place->latitude, place->longitude};
  return std::get<Vector>(value);
}

Labels spelled_parts(const Value& value, const Channel& channel) {
  if (const auto* labels = std::get_if<Labels>(&value)) return *labels;
  if (const auto* text = std::get_if<std::string>(&value)) return {*text};
  Labels parts;
  for (const double part : own_numbers(value)) {
    parts.push_back(channel.precision == Precision::float32
                        ? fmt::format("{}", static_cast<float>(part))
                        : fmt::format("{}", part));
  }
  return parts;
}

std::optional<Value> as_set(const Value& value, const Channel& from, const Channel& to) {
  if (from.value_type() == ValueType::labels) return value;
  Labels labels;
  if (from.value_type() == ValueType::vector) {
    labels = spelled_parts(value, from);
  } else {
    const std::string text = spelling_of(value, from);
    const bool is_list = (text.starts_with('[') && text.ends_with(']')) ||
                         (text.starts_with('{') && text.ends_with('}'));
    for (std::string_view part : is_list
                                     ? split_at(std::string_view{text}.substr(1, text.size() - 2),
                                                set_separator(to) == "|" ? "," : set_separator(to))
                                     : split_at(text, set_separator(to))) {
      if (is_list && (part == "NULL" || part == "null" || part == "None")) return {};
      if (is_list && part.size() >= 2 && part.front() == part.back() &&
          (part[0] == '"' || part[0] == '\''))
        part = part.substr(1, part.size() - 2);
      if (is_list && part.find_first_of("\"'\\[]") != std::string_view::npos) return {};
      labels.emplace_back(part);
    }
  }
  const std::set<std::string_view> distinct{labels.begin(), labels.end()};
  if (distinct.size() != labels.size() || distinct.contains("")) return {};
  return labels;
}

std::optional<Value> as_string(const Value& value, const Channel& from, const Channel& to) {
  if (const auto* labels = std::get_if<Labels>(&value); labels != nullptr && labels->size() != 1) {
    const auto has_separator = [&](const std::string& label) {
      return label.find(set_separator(from)) != std::string::npos;
    };
    if (to.has_labels() || std::ranges::any_of(*labels, has_separator)) return {};
  }
  return spelling_of(value, from);
}

}  // namespace

std::string spelling_of(const Value& value, const Channel& channel) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  const std::string_view separator = channel.value_type() == ValueType::labels
                                         ? set_separator(channel)
                                     : channel.value_type() == ValueType::bits ? ""
                                                                               : ",";
  return fmt::to_string(fmt::join(spelled_parts(value, channel), separator));
}

std::optional<Vector> numbers_in(const Value& value, const Channel& from, const Channel& to) {
  if (from.numbers_per_value() != 0) return own_numbers(value);
  if (const auto* labels = std::get_if<Labels>(&value); labels != nullptr && labels->size() != 1)
    return faithful_numbers(*labels, to);
  return numbers_spelled(spelling_of(value, from), to);
}

std::optional<Value> convert(const Value& value, const Channel& from, const Channel& to) {
  if (holds_alike(from, to)) return value;
  std::optional<Value> converted;
  if (to.numbers_per_value() == 0) {
    converted = (to.value_type() == ValueType::labels ? as_set : as_string)(value, from, to);
  } else if (auto numbers = numbers_in(value, from, to)) {
    converted = std::move(*numbers);
  }
  try {
    if (converted) check_value(to, *converted);
  } catch (const Error&) {
    return {};
  }
  return converted;
}

}  // namespace stemdb::engine::upkeep
