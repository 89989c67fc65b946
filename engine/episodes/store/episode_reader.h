// Reads the scripts and episodes of one commit.
#pragma once

#include <map>
#include <memory>

#include "engine/episodes/script/memory.h"
#include "engine/episodes/segment/columns.h"
#include "engine/read/view.h"
#include "storage/derived/episode_shelf.h"

namespace stemdb::engine::episodes {

/// A script, ready for use.
struct BoundScript {
  BoundScript(const query::Source& source, Script script, std::size_t record_bytes)
      : stores_habits(!script.habits.empty()),
        columns(source, script.layout),
        memory(std::move(script), source.zone),
        bytes(record_bytes) {}

  bool stores_habits;
  Columns columns;
  Memory memory;
  std::size_t bytes;
};

/// For one thread at a time.
class EpisodeReader {
 public:
  explicit EpisodeReader(std::shared_ptr<const View> view);

  [[nodiscard]] const std::shared_ptr<const View>& view() const { return view_; }
  [[nodiscard]] const query::Source& source() const { return view_->source(); }
  [[nodiscard]] const storage::EpisodeShelf& episodes() const { return episodes_; }
  [[nodiscard]] std::vector<ScriptVersion> versions() const;

  /// 0 is the latest. Throws not_found. It stays valid while the reader lives.
  BoundScript& script(ScriptVersion version);
  /// Throws damaged unless the episode fits it.
  BoundScript& script_of(const storage::Episode& episode);
  /// Throws not_found.
  [[nodiscard]] storage::Episode episode(EpisodeId id, std::size_t* bytes = nullptr) const;

 private:
  /// 0 if there is none. Later ones may have been dropped.
  [[nodiscard]] ScriptVersion latest_version() const;

  std::shared_ptr<const View> view_;
  storage::Shelf scripts_;
  storage::EpisodeShelf episodes_;
  std::map<ScriptVersion, BoundScript> loaded_;
};

}  // namespace stemdb::engine::episodes
