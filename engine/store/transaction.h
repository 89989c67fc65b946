// One write: what Writer does.
#pragma once

#include <memory>

#include "engine/fields/learn/learning.h"
#include "engine/write/draft.h"
#include "engine/write/event_encoder.h"
#include "stemdb/writer.h"

namespace stemdb::engine {

/// Every change checks its arguments first, and then runs inside change().
class Transaction {
 public:
  explicit Transaction(std::unique_ptr<Draft> draft);

  /// Throws once the write has failed or been committed.
  [[nodiscard]] const Draft& draft() const;

  /// The highest id ever given to an event.
  [[nodiscard]] EventId last_id() const { return draft().events().next_id - 1; }

  /// Returns `action(draft)`, where the draft holds every event appended so far, and its nodes. If
  /// it throws, the write is over.
  template <class Action>
  auto change(Action action) {
    return guard([&] {
      flush();
      learning_.finish();
      return action(*draft_);
    });
  }

  /// As change(), for an action that may also remove columns.
  void alter(const std::function<void(Draft&)>& action);

  /// Of the database's scope, with every change so far.
  std::shared_ptr<const View> view();

  Appended append(const Event& event);
  /// Unless it can amend the event with that id, it calls `remove` to delete it, and adds the new
  /// one.
  Appended replace(EventId id, const Event& event, const std::function<void()>& remove);
  EventId append(const Batch& batch);
  /// `catalog` has the draft's columns and perhaps more.
  void redefine(storage::Catalog catalog);
  /// Throws invalid_argument if the field takes a channel of `schema` that has neither a stated
  /// scale nor values that differ.
  void require_scales(const Schema& schema, const Field& field);
  /// Those that have yet to take their scales.
  std::vector<Field> fields_without_nodes();
  /// Takes `catalog`, and then adds each field, which learns from the events so far.
  void extend(storage::Catalog catalog, std::span<const Field> fields);
  void commit();

  /// How many writes of this process have committed an alteration, of any store. It reads no file.
  static std::uint64_t alterations_committed();

 private:
  template <class Action>
  auto guard(Action action) {
    static_cast<void>(draft());
    try {
      return action();
    } catch (...) {
      draft_.reset();
      throw;
    }
  }

  Appended add(const EventEncoder& encoder, EventId id);
  /// Takes over the pending rows from `first` on, which have only their channels so far.
  void admit(std::size_t first, EventId first_id, std::vector<Placement>* placements);
  void flush();

  std::unique_ptr<Draft> draft_;  // Null once the write is over.
  storage::Rows pending_;         // In order of id.
  fields::Learning learning_;
  bool has_altered_ = false;
};

}  // namespace stemdb::engine
