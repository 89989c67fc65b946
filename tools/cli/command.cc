#include "tools/cli/command.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "io/text/text.h"
#include "stemdb/syntax.h"

namespace stemdb::tools {

Parameter positional(std::string name, std::string help, Parameter::Count count) {
  return {std::move(name), {}, std::move(help), count};
}

Parameter flag(std::string name, std::string help) {
  return {std::move(name), {}, std::move(help)};
}

Parameter option(std::string name, std::string value, std::string help) {
  return {std::move(name), std::move(value), std::move(help)};
}

Parameter repeated_option(std::string name, std::string value, std::string help) {
  return {std::move(name), std::move(value), std::move(help), Parameter::Count::any};
}

const std::vector<std::string>& Arguments::all(std::string_view name) const {
  static const std::vector<std::string> none;
  const auto found = values_.find(name);
  return found == values_.end() ? none : found->second;
}

std::optional<std::string> Arguments::given(std::string_view name) const {
  return has(name) ? std::optional{all(name).back()} : std::nullopt;
}

std::string Arguments::text(std::string_view name, std::string_view otherwise) const {
  return has(name) ? all(name).back() : std::string{otherwise};
}

std::uint64_t Arguments::count(std::string_view name, std::uint64_t otherwise) const {
  if (!has(name)) return otherwise;
  const std::string& digits = all(name).back();
  std::uint64_t value = 0;
  const char* end = digits.data() + digits.size();
  const auto result = std::from_chars(digits.data(), end, value);
  if (result.ec != std::errc{} || result.ptr != end) {
    throw UsageError(
        fmt::format("{} takes a whole number from 0, not {}", name, io::quote(digits)));
  }
  return value;
}

double Arguments::number(std::string_view name, double otherwise) const {
  if (!has(name)) return otherwise;
  const auto value = parse_number(text(name));
  if (!value)
    throw UsageError(fmt::format("{} takes a number, not {}", name, io::quote(text(name))));
  return *value;
}

std::optional<Duration> Arguments::duration(std::string_view name) const {
  if (!has(name)) return {};
  return as_usage(name, [&] { return parse_duration(text(name)); });
}

std::optional<std::size_t> Arguments::choice(
    std::string_view name, std::initializer_list<std::string_view> choices) const {
  if (!has(name)) return {};
  const auto* found = std::find(choices.begin(), choices.end(), text(name));
  if (found == choices.end()) {
    throw UsageError(fmt::format("{} takes {}, not {}", name, fmt::join(choices, " or "),
                                 io::quote(text(name))));
  }
  return found - choices.begin();
}

std::vector<std::pair<std::string, std::string>> Arguments::pairs(std::string_view name) const {
  std::vector<std::pair<std::string, std::string>> result;
  for (const std::string& value : all(name)) {
    const auto equals = value.rfind('=');
    if (equals == std::string::npos) {
      throw UsageError(fmt::format("{} takes NAME=VALUE, not {}", name, io::quote(value)));
    }
    result.emplace_back(value.substr(0, equals), value.substr(equals + 1));
  }
  return result;
}

std::vector<std::string> Arguments::list(std::string_view name) const {
  std::vector<std::string> result;
  for (const std::string& value : all(name)) {
    io::for_each_part(value, ",",
                      [&](std::string_view part) { result.emplace_back(io::trim(part)); });
  }
  return result;
}

}  // namespace stemdb::tools
