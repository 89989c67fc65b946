// Scripts, episodes with their index and their table of mems, and the tally of dropped events.
#pragma once

#include "engine/upkeep/derived/derived.h"

namespace stemdb::engine::upkeep {

class EpisodeData final : public Derived {
 public:
  [[nodiscard]] std::vector<storage::ShelfKind> shelves() const override {
    using enum storage::ShelfKind;
    return {scripts, episodes, episode_index, dropped};
  }
  [[nodiscard]] bool is_named_by_events() const override { return false; }
  void count(const ViewPtr& view, Contents& contents) const override;

  void check(const ViewPtr& view, FaultList& faults) const override;
  void salvage(Salvage& salvage) const override;
  void write_archive(const ViewPtr& view, ArchiveWriter& lines) const override;
  void restore(ArchiveReader& lines, Draft& draft) const override;
  std::unique_ptr<Eraser> plan_erasure(DeletionPlan& plan) const override;
};

}  // namespace stemdb::engine::upkeep
