// The samples behind automatic scales. Every commit keeps them true to its events, so a new store
// or a deletion gets them right unasked.
#pragma once

#include "engine/upkeep/derived/derived.h"
#include "storage/derived/scale_sample.h"

namespace stemdb::engine::upkeep {

class ScaleData final : public Derived {
 public:
  [[nodiscard]] std::vector<storage::ShelfKind> shelves() const override {
    return {storage::ShelfKind::scale_samples};
  }
  [[nodiscard]] bool is_named_by_events() const override { return false; }
  void count(const ViewPtr& /*view*/, Contents& /*contents*/) const override {}

  void check(const ViewPtr& view, FaultList& faults) const override {
    const query::Source& source = view->source();
    faults.attempt({"automatic scales"}, [&] {
      const storage::Shelf samples = source.shelf({storage::ShelfKind::scale_samples});
      samples.for_each([&](std::uint64_t column, storage::Ref ref) {
        storage::expect(column < source.catalog.layout.size(), "a sample belongs to no channel");
        static_cast<void>(storage::ScaleSample{source.catalog.layout[column].dimensions,
                                               source.records.get(ref)});
      });
    });
  }
  void salvage(Salvage& /*salvage*/) const override {}
  void write_archive(const ViewPtr& /*view*/, ArchiveWriter& /*lines*/) const override {}
  void restore(ArchiveReader& /*lines*/, Draft& /*draft*/) const override {}
  std::unique_ptr<Eraser> plan_erasure(DeletionPlan& /*plan*/) const override { return nullptr; }
};

}  // namespace stemdb::engine::upkeep
