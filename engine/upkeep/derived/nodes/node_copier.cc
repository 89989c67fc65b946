#include "engine/upkeep/derived/nodes/node_copier.h"

#include <cmath>

#include "engine/values/cells.h"
#include "engine/values/refusal.h"

namespace stemdb::engine::upkeep {
namespace {

bool fits(const storage::NodeRecord& node, const fields::Layout& layout) {
  if (node.events == 0) return node.bounds.empty() && node.labels.empty();
  check_times(storage::time_at(node.first), storage::time_at(node.last));
  return node.bounds.size() == 2 * layout.parts &&
         std::ranges::all_of(layout.slots, [&](const fields::Slot& slot) {
           const std::span bounds{node.bounds.data() + 2 * slot.first_part, 2 * slot.parts()};
           const bool seen = !std::isnan(bounds[0]);
           return std::ranges::all_of(bounds, [&](double bound) {
             return seen ? std::isfinite(bound) : std::isnan(bound);
           });
         });
}

}  // namespace

NodeCopier::NodeCopier(Draft& draft, std::size_t field, std::span<const double> scales,
                       bool rounded)
    : draft_(draft),
      field_(field),
      layout_(draft.catalog().schema, draft.catalog().schema.fields[field]) {
  const auto is_scale = [](double scale) { return scale > 0 && std::isfinite(scale); };
  if (scales.size() != layout_.parts || !std::ranges::all_of(scales, is_scale)) {
    refuse("field '{}' needs {} positive scales", layout_.name, layout_.parts);
  }
  storage::FieldHeader header = layout_.first_header();
  header.scales.assign(scales.begin(), scales.end());
  header.rounded = rounded;
  layout_.follow(header);
}

void NodeCopier::start() {
  auto& shelf = draft_.shelf(fields::shelf_of(draft_.catalog().field_columns[field_]));
  fields::put_first_header(shelf, layout_);
  learner_.emplace(draft_, field_);
}

void NodeCopier::add(storage::NodeRecord node) {
  if (!fits(node, layout_)) refuse("the node does not fit field '{}'", layout_.name);
  if (!learner_) start();
  learner_->adopt(std::move(node));
  ++next_id_;
}

void NodeCopier::finish() {
  if (learner_) learner_->flush();
}

}  // namespace stemdb::engine::upkeep
