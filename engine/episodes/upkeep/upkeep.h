// What deleting events and checking a store need of scripts, episodes and mems.
//
// To delete: call plan_erasure() on the commit that still has the events, show the plan as the
// preview, and pass it to erase() in the write that removes them. A label may be erased once
// neither table nor an episode refers to it. A script may go on referring to an erased label, which
// then reads as no label. To copy a store, see EpisodeReader, EpisodeWriter and
// storage/derived/episode_records.h.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/write/draft.h"
#include "stemdb/cursor.h"
#include "storage/derived/episode_records.h"

namespace stemdb::engine::episodes {

struct Deletion {
  Interval interval{};  ///< Holds the start of every deleted event.
  std::function<bool(EventId)> deletes{};
  /// How the user chose the events, unless by id. Where events were dropped, mems are all that is
  /// left of them, so those that it selects go too.
  std::optional<Selection> selection{};
};

struct Erasure {
  std::set<EpisodeId> episodes{};  ///< Those that go whole.
  /// Of each other episode that changes, the positions of the mems that go.
  std::map<EpisodeId, std::set<std::size_t>> mems{};
  std::uint64_t mem_count = 0;  ///< With those of whole episodes.
  /// Those that learned from the deleted events' time. They stay, and reflect it in their counts.
  std::vector<ScriptVersion> scripts{};

  void add_whole(const storage::Episode& episode);
  void add_mem(const storage::Episode& episode, std::size_t position);
};

/// An episode goes with its last event, and a mem with the last event that said the same during it.
/// The next consolidation makes what is left of an episode again. This goes by stored events, and
/// leaves what only dropped ones tell to the caller.
Erasure plan_erasure(const std::shared_ptr<const View>& view, const Deletion& deletion);
/// The plan must be of `draft.start()`.
void erase(Draft& draft, const Erasure& plan);

/// By column. A field's codes are node ids.
using CodesInUse = std::map<std::size_t, std::set<storage::LabelCode>>;

/// Adds to the plan every mem that has one of these labels or nodes.
void add_mems_of(const std::shared_ptr<const View>& view, const CodesInUse& codes, Erasure& plan);

/// Takes from every script the timetables of actors whose labels are erased, by column.
void forget_actors(Draft& draft,
                   const std::map<std::size_t, std::vector<storage::LabelCode>>& erased);

/// Actors and mems, as they will be after `plan`. It covers the table of mems too.
CodesInUse codes_in_episodes(const std::shared_ptr<const View>& view, const Erasure& plan = {});

struct Fault {
  std::string what{};              ///< Names the script or episode, and the cause.
  std::optional<Interval> span{};  ///< The time affected, where that is still known.
};

/// Verifies every script and episode, the index, the labels of mems, and that mems and the rows of
/// their table match one to one. Throws nothing for damage. The view should verify every read.
std::vector<Fault> check(const std::shared_ptr<const View>& view);

}  // namespace stemdb::engine::episodes
