// One write: what Writer does.
#pragma once

#include <memory>
#include <utility>

#include "engine/draft.h"
#include "engine/fields/learning.h"
#include "engine/scales.h"
#include "stemdb/writer.h"

namespace stemdb::engine {

/// Every change checks its arguments first, and then runs inside change().
class Transaction {
 public:
  explicit Transaction(std::shared_ptr<const Database> database);

  /// Throws once the write has failed or been committed.
  [[nodiscard]] const Draft& draft() const;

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

  Appended append(const Event& event);
  EventId append(const Batch& batch);
  /// `catalog` has the draft's columns and perhaps more.
  void redefine(storage::Catalog catalog);
  /// Gives the open scales of the field's channels in `schema` the range of the values appended so
  /// far. Throws invalid_argument if one has had no value.
  void fix_scales_for(const Field& field, Schema& schema);
  void add_field(const Field& field);
  void commit();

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

  /// Takes over the pending rows from `first` on, which have only their channels so far.
  void admit(std::size_t first, std::vector<Placement>* placements);
  void flush();

  std::unique_ptr<Draft> draft_;  // Null once the write is over.
  storage::Rows pending_;         // In order of id.
  ScaleFinder scales_;
  fields::Learning learning_;
};

}  // namespace stemdb::engine
