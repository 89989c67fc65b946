// What upkeep needs of each kind of data that is derived from events.
#pragma once

#include <memory>

#include "engine/upkeep/damage/intact_labels.h"
#include "engine/upkeep/erase/deletion_plan.h"

namespace stemdb::engine::upkeep {

class ArchiveReader;
class ArchiveWriter;

/// A salvage under way. Label codes and ids stay the same in the new store.
struct Salvage {
  std::shared_ptr<const View> view;
  const IntactLabels& labels;
  Draft& draft;
  FaultList& losses;
  /// For a column that holds ids of derived data: by id, which the new store has.
  std::map<std::size_t, std::vector<bool>> live_ids{};
};

/// One kind's part in one deletion. Until erase(), it changes nothing but the plan.
class Eraser {
 public:
  virtual ~Eraser() = default;

  /// The labels that what stays of it cannot do without.
  virtual void add_labels_needed(CodeSets& needed) = 0;
  /// Completes the plan's report, now that the labels are decided. Nothing is erased if that is
  /// empty().
  virtual void finish_plan() = 0;
  virtual void erase(Draft& draft) = 0;
};

/// Backup and compaction copy every shelf as it is, and need nothing from here.
class Derived {
 public:
  using ViewPtr = std::shared_ptr<const View>;

  virtual ~Derived() = default;

  /// A shelf that nothing claims is a fault, since salvage and archives would drop it.
  [[nodiscard]] virtual std::vector<storage::ShelfKind> shelves() const = 0;
  /// Whether events hold its ids. It is then copied before them, and erased after them.
  [[nodiscard]] virtual bool is_named_by_events() const = 0;
  virtual void count(const ViewPtr& view, Contents& contents) const = 0;

  /// Verifies its records and references. Damage goes to `faults`, and is not thrown.
  virtual void check(const ViewPtr& view, FaultList& faults) const = 0;
  /// Copies what can be read, and lists the rest.
  virtual void salvage(Salvage& salvage) const = 0;
  virtual void write_archive(const ViewPtr& view, ArchiveWriter& lines) const = 0;
  /// Takes its own lines, and refuses one that is wrong by itself. check() follows.
  virtual void restore(ArchiveReader& lines, Draft& draft) const = 0;
  /// Null if a deletion needs nothing done. The plan outlives the result.
  virtual std::unique_ptr<Eraser> plan_erasure(DeletionPlan& plan) const = 0;
};

}  // namespace stemdb::engine::upkeep
