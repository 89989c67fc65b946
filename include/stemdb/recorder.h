// Appending without waiting for the disk. docs/recording.md is its manual.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "stemdb/export.h"
#include "stemdb/store.h"

namespace stemdb {

namespace engine {
class Recording;
}

/// Which events a recorder deletes for good, as delete_events() does. By default, none.
struct Retention {
  /// Those that ended this long before the newest event that is not in the future, or in a
  /// simulation before the event appended last.
  std::optional<Duration> max_age{};
  /// The oldest, so that the file stays within about so many bytes. At least a million.
  std::optional<std::uint64_t> max_size{};
  /// First consolidates them by the latest script, and keeps their episodes. Under `max_size` the
  /// oldest of those go too, once they take more room than the events.
  bool keep_episodes = false;
};

struct RecorderOptions {
  Duration interval = std::chrono::seconds{1};  ///< Between commits.
  /// The most bytes of memory that uncommitted events may take. At half of that it commits early.
  std::size_t buffer = std::size_t{64} << 20;
  /// How long append waits for room in a full buffer before it throws busy.
  Duration wait = std::chrono::seconds{5};
  Retention retention{};
};

struct RecorderStatus {
  std::uint64_t pending = 0;    ///< Events that a crash would now lose.
  std::uint64_t committed = 0;  ///< Events, by this recorder.
  std::uint64_t expired = 0;    ///< Events that its retention has deleted.
  std::uint64_t waits = 0;      ///< Appends that found the buffer full.
};

/// Takes events into memory, and commits them in order on a thread that all recorders share.
/// Its questions see the latest commit and every event appended so far.
///
/// Until an event is committed, its id and nodes are those that it gets if no other writer commits
/// first. So flush() before keeping an id.
///
/// A handle that is cheap to copy and safe to share between threads, but not across fork(). The
/// last copy closes it, and can then report a failure only on standard error.
class STEMDB_API Recorder final : public Reader {
 public:
  explicit Recorder(const Store& store, const RecorderOptions& options = {});

  /// These check the events as Store::append does. They also throw the error of a commit that has
  /// failed since the last such call; its events stay for the next commit. A call that throws has
  /// taken nothing.
  void append(Event event);
  void append(Batch batch);

  /// Commits now, on this thread. What was appended before is durable when it returns.
  void flush();
  /// Flushes, and refuses later appends. If it throws, the recorder is still open.
  void close();

  [[nodiscard]] RecorderStatus status() const;
  [[nodiscard]] Snapshot snapshot() const;

 private:
  [[nodiscard]] std::shared_ptr<const engine::View> view() const override;

  std::shared_ptr<engine::Recording> recording_;
};

}  // namespace stemdb
