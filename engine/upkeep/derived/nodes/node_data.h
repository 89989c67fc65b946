// The nodes of fields, with their search trees.
#pragma once

#include "engine/upkeep/derived/derived.h"

namespace stemdb::engine::upkeep {

class NodeData final : public Derived {
 public:
  [[nodiscard]] std::vector<storage::ShelfKind> shelves() const override {
    return {storage::ShelfKind::nodes};
  }
  [[nodiscard]] bool is_named_by_events() const override { return true; }
  void count(const ViewPtr& view, Contents& contents) const override;

  void check(const ViewPtr& view, FaultList& faults) const override;
  void salvage(Salvage& salvage) const override;
  void write_archive(const ViewPtr& view, ArchiveWriter& lines) const override;
  void restore(ArchiveReader& lines, Draft& draft) const override;
  std::unique_ptr<Eraser> plan_erasure(DeletionPlan& plan) const override;
};

}  // namespace stemdb::engine::upkeep
