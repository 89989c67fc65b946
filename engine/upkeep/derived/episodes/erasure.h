// The episodes and mems that a deletion takes.
#pragma once

#include <map>
#include <set>

#include "storage/derived/episode_records.h"

namespace stemdb::engine::upkeep {

struct Erasure {
  std::set<EpisodeId> episodes{};  ///< Those that go whole.
  /// Of each other episode that changes, the positions of the mems that go.
  std::map<EpisodeId, std::set<std::size_t>> mems{};
  std::uint64_t mem_count = 0;  ///< With those of whole episodes.

  void add_whole(const storage::Episode& episode) {
    const auto earlier = mems.extract(episode.id);
    mem_count += episode.mems.size() - (earlier ? earlier.mapped().size() : 0);
    episodes.insert(episode.id);
  }
  void add_mem(const storage::Episode& episode, std::size_t position) {
    if (mems[episode.id].insert(position).second) ++mem_count;
  }
};

}  // namespace stemdb::engine::upkeep
