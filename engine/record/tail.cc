#include "engine/record/tail.h"

#include "engine/record/outdated_events.h"

namespace stemdb::engine {
namespace {

void append_to(Transaction& write, const Arrivals& arrivals) {
  for (const Arrivals::Entry& entry : arrivals.entries) {
    const auto append = [&](const auto& events) {
      if (entry.catalog->alterations != write.draft().catalog().alterations)
        return append_outdated(write, *entry.catalog, events);
      write.append(events);
    };
    std::visit(append, entry.events);
  }
}

}  // namespace

Tail::Rehearsal::Rehearsal(std::shared_ptr<const Database> database,
                           std::shared_ptr<const storage::SealedRecords> base)
    : stamp(base->seal().stamp),
      write(std::make_unique<Draft>(std::move(database), std::move(base))) {}

// It needs the mutex. Whatever can fail comes before the arrivals leave the intake.
void Tail::take_arrivals() {
  if (pieces_.size() == pieces_.capacity()) pieces_.reserve(2 * pieces_.size() + 1);
  auto piece = std::make_shared<Arrivals>();
  *piece = intake_.take();
  if (piece->load.events != 0) pieces_.push_back(std::move(piece));
}

std::shared_ptr<const View> Tail::view() {
  const std::lock_guard lock{mutex_};
  take_arrivals();
  auto base = held_base_ ? held_base_ : database_->medium().latest(storage::Verify::once);
  if (pieces_.empty()) return database_->view_of(std::move(base));

  auto rehearsal = std::move(rehearsal_);  // If it throws, it is of no further use.
  if (!rehearsal || rehearsal->stamp != base->seal().stamp)
    rehearsal = std::make_unique<Rehearsal>(database_, std::move(base));
  if (rehearsal->pieces < pieces_.size()) {
    for (; rehearsal->pieces < pieces_.size(); ++rehearsal->pieces)
      append_to(rehearsal->write, *pieces_[rehearsal->pieces]);
    rehearsal->view = rehearsal->write.view();
  }
  rehearsal_ = std::move(rehearsal);
  return rehearsal_->view;
}

void Tail::commit(Transaction& write) {
  Pieces going;
  std::unique_ptr<Rehearsal> outdated;  // These two are freed without the mutex.
  {
    const std::lock_guard lock{mutex_};
    take_arrivals();
    going = pieces_;
    held_base_ = database_->medium().latest(storage::Verify::once);
  }
  try {
    for (const auto& piece : going) append_to(write, *piece);
    write.commit();
  } catch (...) {
    const std::lock_guard lock{mutex_};
    held_base_.reset();
    throw;
  }
  {
    const std::lock_guard lock{mutex_};
    held_base_.reset();
    outdated = std::move(rehearsal_);
    pieces_.erase(pieces_.begin(), pieces_.begin() + std::ssize(going));
  }
  Load load;
  for (const auto& piece : going) load += piece->load;
  going.clear();
  intake_.note_committed(load);
}

}  // namespace stemdb::engine
