// Time zones by name, and the local clock time of an instant.
#pragma once

#include <cctz/time_zone.h>

#include <cstdint>
#include <string>

namespace stemdb::query {

inline constexpr std::int64_t micros_per_day = 86'400'000'000;

/// Throws invalid_argument unless `name` is an IANA zone that this machine knows.
cctz::time_zone load_zone(const std::string& name);

/// Fast for instants that lie close together. For one thread at a time.
class LocalClock {
 public:
  explicit LocalClock(cctz::time_zone zone) : zone_(zone) {}

  /// Microseconds since local midnight.
  std::int64_t time_of_day(std::int64_t time);

  /// Whether the zone's offset is known to be the same throughout [from, to].
  bool is_steady(std::int64_t from, std::int64_t to);

 private:
  void seek(std::int64_t time);

  cctz::time_zone zone_;
  std::int64_t offset_ = 0;  // Holds throughout [from_, until_).
  std::int64_t from_ = 0;
  std::int64_t until_ = 0;
};

}  // namespace stemdb::query
