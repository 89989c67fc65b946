// Making channels, and finding them by name.
#include "stemdb/schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <span>

#include "query/source/built_in.h"
#include "stemdb/error.h"
#include "stemdb/limits.h"

namespace stemdb {
namespace {

template <class Named>
const Named* find_named(const std::vector<Named>& all, std::string_view name) {
  const auto found =
      std::find_if(all.begin(), all.end(), [&](const Named& one) { return one.name == name; });
  return found == all.end() ? nullptr : &*found;
}

// Ignores the case of ASCII letters.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto fold = [](unsigned char c) { return std::tolower(c); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char own : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (fold(own) == fold(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

Channel Channel::symbol(std::string name) { return {std::move(name), Kind::symbol}; }
Channel Channel::set(std::string name) { return {std::move(name), Kind::set}; }
Channel Channel::geo(std::string name) { return {std::move(name), Kind::geo}; }
Channel Channel::bits(std::string name, std::size_t count) {
  return {std::move(name), Kind::bits, count};
}

Channel Channel::text(std::string name, std::string language) {
  return {.name = std::move(name), .kind = Kind::text, .language = std::move(language)};
}

Channel Channel::number(std::string name, std::vector<double> scale) {
  return {.name = std::move(name), .kind = Kind::number, .scale = std::move(scale)};
}

Channel Channel::vector(std::string name, std::size_t dimensions, std::vector<double> scale) {
  return {.name = std::move(name),
          .kind = Kind::vector,
          .dimensions = dimensions,
          .scale = std::move(scale)};
}

Channel Channel::embedding(std::string name, std::size_t dimensions) {
  return {std::move(name), Kind::vector, dimensions, Precision::float32, Metric::cosine};
}

Channel Channel::rotation(std::string name) {
  return {std::move(name), Kind::vector, 4, Precision::float64, Metric::rotation};
}

const Channel* Schema::find_channel(std::string_view name) const {
  return find_named(channels, name);
}
const Field* Schema::find_field(std::string_view name) const { return find_named(fields, name); }

const Channel& Schema::channel(std::string_view name) const {
  if (const Channel* found = find_channel(name)) return *found;
  name = name.substr(0, limits::name_bytes);
  std::vector<std::string_view> known(query::built_in_names.begin(), query::built_in_names.end());
  for (const Channel& other : channels) known.emplace_back(other.name);
  for (const Field& field : fields) known.emplace_back(field.name);
  const std::string_view nearest = *std::min_element(
      known.begin(), known.end(),
      [&](auto a, auto b) { return edit_distance(name, a) < edit_distance(name, b); });
  const std::string quoted = "'" + std::string{name} + "'";
  if (nearest == name) {
    throw Error(ErrorCode::not_found,
                quoted + (find_field(name) != nullptr ? " is a field, not a channel"
                                                      : " is built in, not a stored channel"));
  }
  const std::string complaint = "there is no channel " + quoted;
  if (name == "_store")
    throw Error(ErrorCode::not_found, complaint +
                                          ": _store takes no term, and only a fleet has it, for "
                                          "by, distinct, latest and until-next");
  for (const Channel& other : channels) {
    if (std::find(other.columns.begin(), other.columns.end(), name) == other.columns.end())
      continue;
    throw Error(ErrorCode::not_found, complaint + "; that column went into '" + other.name + "'");
  }
  if (edit_distance(name, nearest) <= std::max(name.size(), nearest.size()) / 2) {
    throw Error(ErrorCode::not_found, complaint + "; did you mean '" + std::string{nearest} + "'?");
  }
  constexpr std::size_t most_listed = 20;
  std::erase_if(known, [](std::string_view other) { return other.starts_with('_'); });
  throw Error(
      ErrorCode::not_found,
      fmt::format("{}; the store has {}{}", complaint,
                  fmt::join(std::span{known}.first(std::min(known.size(), most_listed)), ", "),
                  known.size() > most_listed ? " and more" : ""));
}

}  // namespace stemdb
