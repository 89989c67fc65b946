// Where a recorder's events arrive. Its mutex is never held for long, so that append never waits
// for a question or a commit.
#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <variant>

#include "stemdb/recorder.h"
#include "storage/catalog/catalog.h"

namespace stemdb::engine {

/// How much there is of some events.
struct Load {
  Load& operator+=(const Load& other);
  Load& operator-=(const Load& other);

  std::uint64_t events = 0;
  std::size_t heap = 0;    ///< In bytes, roughly.
  std::size_t values = 0;  ///< What a store may have to keep of them, likewise.
};

/// Appended events, in order.
struct Arrivals {
  struct Entry {
    std::variant<Event, Batch> events;
    std::shared_ptr<const storage::Catalog> catalog;  ///< That they were checked against.
  };

  Arrivals() = default;
  Arrivals(Event event, std::shared_ptr<const storage::Catalog> catalog);
  Arrivals(Batch batch, std::shared_ptr<const storage::Catalog> catalog);

  std::list<Entry> entries;
  Load load;
};

/// The error, with how many events it leaves uncommitted.
Error with_pending(const Error& error, std::uint64_t events);

/// Safe to share between threads.
class Intake {
 public:
  /// `hurry` asks for a commit now.
  Intake(const RecorderOptions& options, std::function<void()> hurry);

  /// Throws as Recorder::append does.
  void add(Arrivals arrivals);
  /// What has arrived since the last call. It counts as pending until note_committed().
  [[nodiscard]] Arrivals take();

  void note_committed(const Load& load);
  void note_expired(std::uint64_t events);
  /// For the next add() to throw.
  void note_failure(const Error& error);
  void set_closed(bool closed);

  [[nodiscard]] RecorderStatus status() const;

 private:
  // These need the mutex.
  void expect_ready();
  void ask_for_commit();

  const Load capacity_;
  const Duration wait_;
  const std::function<void()> hurry_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Arrivals fresh_;
  Load pending_;
  RecorderStatus status_;
  std::optional<Error> failure_;  // Since the last commit.
  bool is_reported_ = false;
  bool is_hurried_ = false;
  bool is_closed_ = false;
};

}  // namespace stemdb::engine
