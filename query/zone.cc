#include "query/zone.h"

#include <algorithm>
#include <cctype>

#include "stemdb/error.h"
#include "stemdb/time.h"

namespace stemdb::query {

cctz::time_zone load_zone(const std::string& name) {
  // cctz would also read any path, and "localtime", which differs from machine to machine.
  const bool plain = !name.empty() && name.front() != '/' && name != "localtime" &&
                     std::all_of(name.begin(), name.end(), [](unsigned char c) {
                       return std::isalnum(c) != 0 || c == '/' || c == '_' || c == '-' || c == '+';
                     });
  cctz::time_zone zone;
  if (!plain || !cctz::load_time_zone(name, &zone)) {
    throw Error(ErrorCode::invalid_argument,
                "unknown time zone '" + name + "'; use an IANA name such as UTC or Europe/Prague");
  }
  return zone;
}

std::int64_t LocalClock::time_of_day(std::int64_t time) {
  seek(time);
  const std::int64_t remainder = (time + offset_) % micros_per_day;
  return remainder < 0 ? remainder + micros_per_day : remainder;
}

bool LocalClock::is_steady(std::int64_t from, std::int64_t to) {
  seek(from);
  return to < until_;
}

// cctz does not list the transitions of far years, so this compares the offsets at the ends of a
// UTC day. No zone has changed its offset and changed it back within a day.
void LocalClock::seek(std::int64_t time) {
  if (from_ <= time && time < until_) return;
  const auto offset_at = [&](Time instant) {
    return Duration{std::chrono::seconds{zone_.lookup(instant).offset}}.count();
  };
  const Time instant{Duration{time}};
  const Time day = std::chrono::floor<std::chrono::days>(instant);
  offset_ = offset_at(instant);
  from_ = offset_at(day) == offset_ ? day.time_since_epoch().count() : time;
  const Time horizon = day + std::chrono::days{1};
  until_ = offset_at(horizon) == offset_ ? horizon.time_since_epoch().count() : time + 1;
}

}  // namespace stemdb::query
