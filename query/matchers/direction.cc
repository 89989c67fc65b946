// Embeddings, by their cosine.
#include <algorithm>
#include <cmath>

#include "query/matchers/column_matcher.h"
#include "query/matchers/matchers.h"
#include "query/matchers/wide_scan.h"
#include "storage/columns/layout.h"

namespace stemdb::query {
namespace {

class DirectionMatcher final : public ColumnMatcher {
 public:
  DirectionMatcher(const Target& target, Vector cue)
      : ColumnMatcher(target.source, target.column),
        cue_(std::move(cue)),
        squared_length_(storage::squared_length(cue_)),
        unit_(cue_) {
    const double length = std::sqrt(squared_length_);
    for (double& part : unit_) part /= length;
  }

  [[nodiscard]] std::size_t cost() const override { return 2 + dimensions(); }

 private:
  [[nodiscard]] double of_cell(storage::ByteView cell) const override {
    const double cosine =
        storage::cosine_between(cue_, squared_length_, storage::view_as<double>(cell));
    return std::clamp(cosine, 0.0, 1.0);
  }

  // Between unit vectors, the cosine is 1 - distance^2 / 2.
  void bound_present(const storage::Keys& keys, storage::ChildMask children,
                     ChildBounds& bounds) const override {
    const storage::Boxes boxes = keys.boxes(column());
    storage::for_each_bit(children, [&](std::size_t child) {
      const double squared = boxes.squared_distance(unit_, child);
      bounds[child] = std::clamp(1 - squared / 2 + 1e-9, 0.0, 1.0);
    });
  }

  ChunkMask scan_present(const storage::BlockColumn& values, Pass pass,
                         Workspace& space) const override {
    const auto sketch = storage::wide_sketch(values, dimensions());
    if (!sketch) return charge_base(pass, space);
    LinearBound bound{0, std::vector<double>(dimensions())};
    for (std::size_t i = 0; i < unit_.size(); ++i) {
      // Only a step too small for a double is infinite here.
      bound.weights[i] = std::isinf(sketch->steps[i]) ? 0 : unit_[i] * sketch->steps[i];
      bound.offset += unit_[i] * sketch->origins[i] + std::max(bound.weights[i], 0.0);
    }
    return scan_wide(values, *sketch, std::move(bound), pass, space);
  }

  Vector cue_;
  double squared_length_;
  Vector unit_;
};

}  // namespace

Vector direction_in(const Channel& channel, const BoxTerm& term) {
  Vector cue;
  cue.reserve(term.parts.size());
  for (const std::optional<Range>& part : term.parts) {
    if (!part || part->low < part->high || part->low > part->high) {
      refuse_term(channel.name,
                  channel.metric == Metric::rotation
                      ? "must be one quaternion; for those near it, give a vigilance"
                      : "must give one number for every part, since it is matched by cosine");
    }
    cue.push_back(channel.precision == Precision::float32 ? storage::to_single(part->low)
                                                          : part->low);
  }
  if (!storage::has_usable_length(cue)) {
    refuse_term(channel.name, "has no direction: its length must be from 1e-75 to 1e75");
  }
  return cue;
}

MatcherPtr match_direction(const Target& target, const BoxTerm& term) {
  return std::make_unique<DirectionMatcher>(target, direction_in(target.channel, term));
}

}  // namespace stemdb::query
