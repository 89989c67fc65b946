// A simulated lobby: 1,000 visits a day of 30 seconds each, by people drawn from 2,000.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "stemdb/batch.h"
#include "stemdb/schema.h"

namespace stemdb::bench {

/// The columns of a lobby's batches.
enum LobbyColumn : std::size_t { who, activity, position, landmark };

inline constexpr std::size_t events_per_day = 30'000;
inline constexpr double lobby_width = 384;
inline constexpr double lobby_height = 288;

struct LobbyStyle {
  bool precise = false;  ///< Microseconds and float32 positions, for whole seconds and pixels.
  std::uint32_t people = 2'000;
};

Schema lobby_schema();

/// Calls `visit` with each day's events in time order, with the ids that appending them gives.
void simulate_lobby(std::size_t days, const LobbyStyle& style,
                    const std::function<void(const Batch&)>& visit);
Batch simulate_lobby(std::size_t days, const LobbyStyle& style = {});

inline std::int64_t seconds_of(Time time) {
  return std::chrono::floor<std::chrono::seconds>(time.time_since_epoch()).count();
}

/// A row as the SQL peers hold it: seconds, who, activity, x, y and landmark.
using IntegerRow = std::array<std::int64_t, 6>;
IntegerRow integer_row(const Batch& events, std::size_t row);

/// Some rows of a lobby's batch.
Batch pick_rows(const Batch& events, std::span<const std::uint32_t> rows);

}  // namespace stemdb::bench
