// Time zones by name, and the local clock time of an instant.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "stemdb/time.h"

namespace stemdb::query {

inline constexpr std::int64_t micros_per_day = 86'400'000'000;

/// Microseconds since midnight.
constexpr std::int64_t clock_time_of(std::int64_t face) {
  const std::int64_t remainder = face % micros_per_day;
  return remainder < 0 ? remainder + micros_per_day : remainder;
}

/// A store outlives machines, so its zone may be one that this machine lacks. Only the calls that
/// need local time then fail, with not_found. Cheap to copy, and safe to share between threads.
class ZoneRules {
 public:
  /// The instants that a local time may mean, by the offsets before and after a clock change.
  struct Instants {
    Time before;
    Time after;
    bool skipped;
  };

  /// Throws invalid_argument unless `name` has the form of an IANA name.
  explicit ZoneRules(const std::string& name);

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] bool is_known() const;
  /// Its clocks are those of UTC, so its days run from time zero.
  [[nodiscard]] bool is_simulated() const { return name() == simulated_zone; }
  /// Throws invalid_argument otherwise, for a name that the user has just given.
  void expect_known() const;

  [[nodiscard]] std::chrono::seconds offset_at(Time time) const;
  [[nodiscard]] std::chrono::local_days day_of(Time time) const;
  /// The first instant at which the clocks show that time or a later one. A clock change may skip
  /// even midnight, or repeat it.
  [[nodiscard]] Time start_of(std::chrono::local_seconds local) const;
  [[nodiscard]] Instants instants_of(std::chrono::local_seconds local) const;

 private:
  struct Loaded;
  std::shared_ptr<const Loaded> loaded_;
};

/// Fast for instants that lie close together. For one thread at a time.
class LocalClock {
 public:
  explicit LocalClock(ZoneRules zone) : zone_(std::move(zone)) {}

  /// Microseconds since local midnight.
  std::int64_t time_of_day(std::int64_t time);

  /// Cuts [from, to] into stretches of less than a day in which the clock runs evenly, and calls
  /// visit(face, length) for each until that returns false. A face is what the clock shows at the
  /// start, as if it were a time in UTC.
  template <class Visit>
  void for_each_stretch(std::int64_t from, std::int64_t to, Visit visit) {
    for (; from <= to; from = until_) {
      seek(from);
      if (!visit(from + offset_, std::min(to, until_ - 1) - from)) return;
    }
  }

 private:
  void seek(std::int64_t time);

  ZoneRules zone_;
  std::int64_t offset_ = 0;  // Holds throughout [from_, until_).
  std::int64_t from_ = 0;
  std::int64_t until_ = 0;
};

}  // namespace stemdb::query
