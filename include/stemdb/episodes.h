// Learns how things usually go, keeps what was unusual, and reconstructs the rest.
#pragma once

#include <memory>
#include <vector>

#include "stemdb/episode_types.h"
#include "stemdb/export.h"
#include "stemdb/store.h"

namespace stemdb {

/// Follows a stream with one script. It holds no snapshot, so it may live for as long as the stream
/// does. For one thread at a time.
class STEMDB_API Watcher {
 public:
  class Impl;
  explicit Watcher(std::unique_ptr<Impl> impl);
  Watcher(Watcher&& other) noexcept;
  Watcher& operator=(Watcher&& other) noexcept;
  ~Watcher();

  [[nodiscard]] const EpisodeLayout& layout() const;

  /// One outlook for each step that the event starts: none if it only continues one, and more if a
  /// pause or the rest of an earlier event came before it. The event need not be stored, and the
  /// labels of its goals are not read. Throws invalid_argument, and carries on as before, if it is
  /// earlier than its actor's last.
  std::vector<Outlook> observe(const Event& event);
  /// One outlook for each actor whose episode may be going on at `time`, if no event comes until
  /// then. It changes no later answer, so an event that arrives late is still welcome.
  std::vector<Outlook> advance(Time time);

 private:
  std::unique_ptr<Impl> impl_;
};

/// A store's scripts, episodes and mems. Cheap to copy, and safe to share between threads. Each
/// change is one write, durable when it returns; a preview writes nothing and waits for nobody.
class STEMDB_API Episodes {
 public:
  explicit Episodes(Store store) : store_(std::move(store)) {}

  /// Stores a new version. Episodes that exist keep the version that they were made with.
  ScriptInfo learn(const EpisodeLayout& layout, const LearnOptions& options = {});
  /// Oldest first.
  [[nodiscard]] std::vector<ScriptInfo> scripts() const;

  /// Turns the episodes that are new or changed into mems. Other writers wait meanwhile.
  Consolidation consolidate(const ConsolidateOptions& options = {});

  [[nodiscard]] std::vector<EpisodeInfo> list(const EpisodeQuery& query = {}) const;
  /// From the episode's script and surviving mems, never from its events. Throws not_found.
  [[nodiscard]] Reconstruction reconstruct(EpisodeId id,
                                           const ReconstructOptions& options = {}) const;
  /// The mems, which answer cues and intervals as events do. Each has a time, an end, its label and
  /// its actor. Their ids are their own.
  [[nodiscard]] Snapshot mems() const;

  /// A pinned episode forgets nothing. Throws not_found.
  void pin(EpisodeId id, bool pinned = true);
  Forgetting forget(const ForgetOptions& options);

  /// 0 is the latest script. An actor who goes on as usual raises an alarm about once in
  /// `false_alarms`.
  [[nodiscard]] Watcher watch(ScriptVersion script = 0,
                              Duration false_alarms = std::chrono::weeks{1}) const;

 private:
  Store store_;
};

}  // namespace stemdb
