// Looks up scripts and episodes, and keeps each script that it has loaded.
#include "engine/episodes/store/episode_reader.h"

#include <fmt/core.h>

#include "stemdb/error.h"

namespace stemdb::engine::episodes {

using storage::ShelfKind;

EpisodeReader::EpisodeReader(std::shared_ptr<const View> view)
    : view_(std::move(view)),
      scripts_(source().shelf({ShelfKind::scripts})),
      episodes_(source().shelf({ShelfKind::episodes}), source().shelf({ShelfKind::episode_index})) {
}

std::vector<ScriptVersion> EpisodeReader::versions() const {
  std::vector<ScriptVersion> found;
  scripts_.for_each([&](std::uint64_t version, storage::Ref /*ref*/) { found.push_back(version); });
  return found;
}

ScriptVersion EpisodeReader::latest_version() const {
  const std::vector<ScriptVersion> all = versions();
  return all.empty() ? 0 : all.back();
}

BoundScript& EpisodeReader::script(ScriptVersion version) {
  if (version == 0) version = latest_version();
  if (const auto found = loaded_.find(version); found != loaded_.end()) return found->second;
  const auto record = scripts_.find(version);
  if (!record) {
    throw Error(ErrorCode::not_found, latest_version() == 0
                                          ? "the store has no script yet: learn one first"
                                          : fmt::format("there is no script {}: the latest is {}",
                                                        version, latest_version()));
  }
  Script stored = storage::decode_script(*record);
  storage::expect(stored.version == version, "a script is out of place");
  return loaded_.try_emplace(version, source(), std::move(stored), record->head().size())
      .first->second;
}

BoundScript& EpisodeReader::script_of(const storage::Episode& episode) {
  storage::expect(loaded_.contains(episode.script) || scripts_.ref(episode.script),
                  "an episode's script is missing");
  BoundScript& bound = script(episode.script);
  storage::check_episode(episode, bound.memory.script());
  return bound;
}

storage::Episode EpisodeReader::episode(EpisodeId id, std::size_t* bytes) const {
  if (auto found = episodes_.find(id, bytes)) return std::move(*found);
  throw Error(ErrorCode::not_found, fmt::format("there is no episode {}", id));
}

}  // namespace stemdb::engine::episodes
