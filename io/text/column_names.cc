#include "io/text/column_names.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <initializer_list>

#include "io/text/text.h"

namespace stemdb::io {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

// Some exports start the header as they would a comment.
std::string_view without_hash(std::string_view name) {
  return trim(name.substr(name.size() > 1 && name.starts_with('#') ? 1 : 0));
}

// The name without a unit in brackets, as in "Time (UTC)".
std::string_view without_unit(std::string_view name) {
  const bool bracketed = name.ends_with(')') || name.ends_with(']');
  return bracketed ? trim(name.substr(0, name.find_last_of("(["))) : name;
}

}  // namespace

std::string name_key(std::string_view name) {
  std::string key = lower_case(without_hash(trim(name)));
  std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '\n'; });
  return key;
}

std::string channel_name_for(std::string_view column, bool tidy) {
  std::string name;
  for (const char c : tidy ? lower_case(without_hash(trim(column))) : std::string{column}) {
    const bool unfit = c == '=' || (c >= 0 && c < ' ') || c == '\x7F' || (tidy && c == ' ');
    if (!unfit || !name.ends_with('_')) name += unfit ? '_' : c;
  }
  name.erase(0, name.find_first_not_of('_'));
  if (name.empty()) return "column";
  const bool reserved = name.ends_with('!') || is_one_of(name, {"time", "end", "time_of_day"});
  return reserved ? name + '_' : name;
}

bool is_output_column(std::string_view name) {
  return is_one_of(name, {"_id", "_score", "_explain"}) || name.starts_with("_nodes.");
}

int time_rank(std::string_view name) {
  const std::string key = name_key(without_unit(name.substr(name.starts_with('%') ? 1 : 0)));
  if (key == "time") return 3;
  if (is_one_of(key, {"timestamp", "@timestamp", "datetime", "date", "start", "starttime",
                      "startdate", "startedat", "begin", "begintime"})) {
    return 2;
  }
  const bool likely =
      key.starts_with("timestamp") ||
      is_one_of(key, {"t", "ts", "stamp", "epoch", "unixtime", "timems", "when", "from"});
  return likely ? 1 : 0;
}

bool is_end_name(std::string_view name) {
  std::string key = name_key(without_unit(name));
  for (const std::string_view word : {"timestamp", "date", "time"}) {
    if (const auto at = key.find(word); at != std::string::npos) key.erase(at, word.size());
  }
  return is_one_of(key, {"end", "ended", "endedat", "endms", "stop", "stoppedat", "finish",
                         "finishedat", "until", "to"});
}

bool is_bookkeeping_name(std::string_view name) {
  const std::string key = name_key(name);
  const auto has = [&](const char* word) { return key.find(word) != std::string::npos; };
  return std::ranges::any_of(std::array{"updated", "modified", "edited", "received", "reported"},
                             has);
}

bool is_point_name(std::string_view name) {
  const std::string lower = lower_case(without_unit(name));
  return is_one_of(
      lower.substr(lower.find_last_of(" _-.:") + 1),
      {"position", "pos", "point", "xy", "location", "coords", "coordinates", "latlon", "latlng"});
}

bool is_clock_name(std::string_view name, std::string_view date_name) {
  const auto rest = [](std::string_view whole, std::string_view word) {
    std::string key = name_key(without_unit(whole));
    if (const auto at = key.find(word); at != std::string::npos) key.erase(at, word.size());
    return key;
  };
  const std::string own = rest(name, "time");
  return time_rank(name) > 0 || own == rest(date_name, "date") ||
         is_one_of(own, {"clock", "hour", "ofday", "local", "utc", "gmt"});
}

std::optional<std::string> zone_in_name(std::string_view name) {
  const std::string lower = lower_case(name);
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  for (std::size_t at = 0; at + 3 <= lower.size(); ++at) {
    if (!is_one_of(lower.substr(at, 3), {"utc", "gmt"})) continue;
    if (at > 0 && is_small(name[at]) && is_small(lower[at - 1])) continue;  // As in "outcome".
    const auto after = trim(name.substr(at + 3));
    const bool shifted = after.find_first_of("+-") == 0 &&
                         after.find_first_of("123456789") != std::string_view::npos;
    if (!shifted) return "UTC";
    int hours = 0;
    const char* rest = std::from_chars(after.data() + 1, after.data() + after.size(), hours).ptr;
    if (hours > 12 || after.find_first_of("123456789", rest - after.data()) != after.npos)
      return "";
    return (after[0] == '-' ? "Etc/GMT+" : "Etc/GMT-") + std::to_string(hours);
  }
  return {};
}

std::optional<PartName> part_name(std::string_view name) {
  name = without_unit(trim(name));
  const bool in_degrees = name.ends_with("_deg");
  if (in_degrees) name.remove_suffix(4);
  if (const auto at = name.rfind('L');
      at != std::string_view::npos && at > 0 && name[at - 1] >= 'a') {
    // Darwin Core says decimalLatitude.
    const auto stem = name.substr(0, at);
    auto part = part_name(name.substr(at));
    if (part && part->stem.empty())
      return PartName{std::string{stem == "decimal" ? "" : stem}, true, part->index};
  }
  const std::size_t cut = name.find_last_of(" _-.:") + 1;
  const std::string part = lower_case(name.substr(cut));
  const std::string stem{name.substr(0, cut > 0 ? cut - 1 : 0)};
  if (is_one_of(part, {"x", "y", "z"}) && !in_degrees) {
    return PartName{stem, false, static_cast<std::size_t>(part[0] - 'x')};
  }
  if (is_one_of(part, {"lat", "latitude"})) return PartName{stem, true, 0};
  if (is_one_of(part, {"lon", "lng", "long", "longitude"})) return PartName{stem, true, 1};
  return {};
}

}  // namespace stemdb::io
