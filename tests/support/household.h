// A small, seeded store that holds every kind of record, and a way to compare two stores.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "stemdb/episode_types.h"
#include "stemdb/store.h"

namespace stemdb::testing {

/// Every kind of channel, and two fields of which one feeds the other.
Schema household_schema();
EpisodeLayout household_layout();

/// Midnight UTC. Day 0 is 1 March 2021.
Time household_day(int day);
/// What ann and bob do on those days, in time order.
std::vector<Event> household_events(int first_day, int days);

/// Eight days with a script and episodes, the first two days' events dropped, a deleted event with
/// its label and node, and a property. `ticks` further events follow, to fill more blocks.
void make_household(const std::filesystem::path& path, int ticks = 0);

/// All that the public API tells of a store, exactly, a line for each thing. Mems' ids are left
/// out.
std::string picture_of(const Store& store);
std::string picture_of(const std::filesystem::path& path);

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace stemdb::testing
