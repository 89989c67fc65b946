// The events that a recorder has yet to commit, as questions and commits see them.
//
// A question appends them to a rehearsal of the next commit, which lives in memory on top of the
// latest one. So it is answered by the same code, from the same records, as if they were stored.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "engine/record/intake.h"
#include "engine/store/transaction.h"

namespace stemdb::engine {

/// Safe to share between threads. Nothing that waits for the disk holds its mutex.
class Tail {
 public:
  /// The intake must outlive it.
  Tail(std::shared_ptr<const Database> database, Intake& intake)
      : database_(std::move(database)), intake_(intake) {}

  /// The latest commit, and every event that has arrived.
  std::shared_ptr<const View> view();
  /// Commits them in a write that is otherwise empty. For one thread at a time.
  void commit(Transaction& write);

 private:
  using Pieces = std::vector<std::shared_ptr<const Arrivals>>;

  struct Rehearsal {
    Rehearsal(std::shared_ptr<const Database> database,
              std::shared_ptr<const storage::SealedRecords> base);

    std::uint64_t stamp;  // Of its base.
    Transaction write;
    std::size_t pieces = 0;  // The first so many are in `view`.
    std::shared_ptr<const View> view;
  };

  void take_arrivals();

  std::shared_ptr<const Database> database_;
  Intake& intake_;

  std::mutex mutex_;
  Pieces pieces_;
  std::unique_ptr<Rehearsal> rehearsal_;
  // During a commit, the one before it. The latest may or may not have the first pieces by now.
  std::shared_ptr<const storage::SealedRecords> held_base_;
};

}  // namespace stemdb::engine
