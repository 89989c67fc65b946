// What a store is told when it answers as one of a fleet.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "query/source/refusal.h"
#include "query/source/source.h"
#include "storage/table/id_set.h"

namespace stemdb::query {

/// In a fleet, the symbol whose label is the name of an event's store.
inline constexpr std::string_view store_channel = "_store";

/// Of the rows that pass a question's filters: how many there are, and how many have each word.
struct WordCounts {
  std::uint64_t rows = 0;
  std::vector<std::uint64_t> holders{};
};

/// What scores take from all the stores' data, by channel. For the rest a store goes by its own.
struct Agreed {
  std::map<std::string, double, std::less<>> scales{};
  std::map<std::string, WordCounts, std::less<>> words{};
};

struct Membership {
  std::string_view name{};
  const Agreed* agreed = nullptr;
  storage::IdSet superseded{};  ///< Rows that are the latest in this store, but not in all.
};

inline bool is_store_channel(const Source& source, std::string_view name) {
  return source.member != nullptr && name == store_channel;
}

/// Calls `work`, and says in which store of a fleet any damage lies.
auto naming_store(const Source& source, const auto& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (source.member == nullptr || error.code() != ErrorCode::damaged) throw;
    throw Error(error.code(), fmt::format("{}: {}", source.member->name, error.what()));
  }
}

}  // namespace stemdb::query
