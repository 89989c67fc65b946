// What a column's name says about it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stemdb::io {

/// Equal for names that differ only in case, or in spaces, hyphens and underscores.
std::string name_key(std::string_view name);

/// A valid name for the column's channel. With `tidy`, it is in lower case and has no spaces.
std::string channel_name_for(std::string_view column, bool tidy);

/// `_id` and the other columns that stemdb prints beside an event's own values.
bool is_output_column(std::string_view name);

/// How surely the name means an event's time: 0 for not at all.
int time_rank(std::string_view name);
/// `end`, `End date`, `stopped_at` and the like.
bool is_end_name(std::string_view name);
/// `updated_at` and the like, which date the record and not the event.
bool is_bookkeeping_name(std::string_view name);
/// `position`, `gaze_xy`, `coords` and the like.
bool is_point_name(std::string_view name);
/// `Time`, `clock`, or `GMT Time` beside `GMT Date`, but not `duration` or `Moving Time`.
bool is_clock_name(std::string_view name, std::string_view date_name);

/// "UTC" for `Time (UTC)`, and "Etc/GMT+5" for `Date Time, GMT-05:00`. Empty if no zone has just
/// that offset.
std::optional<std::string> zone_in_name(std::string_view name);

/// A name such as `x`, `hand.y`, `location-lat` or `gpsLatitude`.
struct PartName {
  std::string stem;  ///< What comes before the part, if anything.
  bool geo = false;
  std::size_t index = 0;
};
std::optional<PartName> part_name(std::string_view name);

}  // namespace stemdb::io
