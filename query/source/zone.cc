#include "query/source/zone.h"

#include <absl/time/time.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <numeric>

#include "stemdb/error.h"

namespace stemdb::query {
namespace {

[[noreturn]] void refuse_zone(const std::string& name) {
  throw Error(ErrorCode::invalid_argument,
              "unknown time zone '" + name +
                  "'; use an IANA name such as UTC or Europe/Prague, or simulated");
}

absl::CivilSecond civil(std::chrono::local_seconds local) {
  return absl::CivilSecond{1970, 1, 1} + local.time_since_epoch().count();
}

Time from_absl(absl::Time time) { return Time{std::chrono::seconds{absl::ToUnixSeconds(time)}}; }

}  // namespace

struct ZoneRules::Loaded {
  std::string name;
  absl::TimeZone zone{};
  bool known = false;

  [[nodiscard]] const absl::TimeZone& rules() const {
    if (known) return zone;
    throw Error(ErrorCode::not_found, "this needs local time, and the store's zone, " + name +
                                          ", is not on this machine; install or update tzdata");
  }
};

ZoneRules::ZoneRules(const std::string& name) {
  // Abseil would also read any path, and "localtime", which differs from machine to machine.
  const bool plain = !name.empty() && name.front() != '/' && name != "localtime" &&
                     std::all_of(name.begin(), name.end(), [](unsigned char c) {
                       return std::isalnum(c) != 0 || c == '/' || c == '_' || c == '-' || c == '+';
                     });
  if (!plain) refuse_zone(name);
  Loaded loaded{name};
  loaded.known = name == simulated_zone || absl::LoadTimeZone(name, &loaded.zone);
  loaded_ = std::make_shared<Loaded>(std::move(loaded));
}

const std::string& ZoneRules::name() const { return loaded_->name; }
bool ZoneRules::is_known() const { return loaded_->known; }

void ZoneRules::expect_known() const {
  if (!is_known()) refuse_zone(name());
}

std::chrono::seconds ZoneRules::offset_at(Time time) const {
  const auto second = std::chrono::floor<std::chrono::seconds>(time).time_since_epoch();
  return std::chrono::seconds{loaded_->rules().At(absl::FromUnixSeconds(second.count())).offset};
}

std::chrono::local_days ZoneRules::day_of(Time time) const {
  return std::chrono::local_days{
      std::chrono::floor<std::chrono::days>(time.time_since_epoch() + offset_at(time))};
}

Time ZoneRules::start_of(std::chrono::local_seconds local) const {
  return from_absl(absl::FromCivil(civil(local), loaded_->rules()));
}

ZoneRules::Instants ZoneRules::instants_of(std::chrono::local_seconds local) const {
  const auto found = loaded_->rules().At(civil(local));
  return {from_absl(found.pre), from_absl(found.post),
          found.kind == absl::TimeZone::TimeInfo::SKIPPED};
}

std::int64_t LocalClock::time_of_day(std::int64_t time) {
  seek(time);
  return clock_time_of(time + offset_);
}

// Abseil does not list the transitions of far years, so this compares the offsets at the ends of a
// UTC day, and bisects where they differ. No zone has changed its offset and changed it back within
// a day.
void LocalClock::seek(std::int64_t time) {
  if (from_ <= time && time < until_) return;
  const auto offset_at = [&](std::int64_t micros) {
    return Duration{zone_.offset_at(Time{Duration{micros}})}.count();
  };
  offset_ = offset_at(time);
  const auto furthest_alike = [&](std::int64_t limit) {
    std::int64_t alike = offset_at(limit) == offset_ ? limit : time;
    while (std::abs(limit - alike) > 1) {
      const std::int64_t middle = std::midpoint(alike, limit);
      (offset_at(middle) == offset_ ? alike : limit) = middle;
    }
    return alike;
  };
  const std::int64_t day = Duration{std::chrono::floor<std::chrono::days>(Duration{time})}.count();
  from_ = furthest_alike(day);
  until_ = furthest_alike(day + micros_per_day - 1) + 1;
}

}  // namespace stemdb::query
