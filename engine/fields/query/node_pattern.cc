// Labels become codes, and times, bits and directions become boxes.
#include <algorithm>
#include <set>

#include "engine/fields/query/node_term.h"
#include "engine/values/refusal.h"
#include "storage/columns/layout.h"

namespace stemdb::engine::fields {
namespace {

struct Converter {
  const FieldReader& field;
  const Slot& slot;

  // Returns the number of distinct labels.
  std::size_t look_up(const Labels& labels, std::vector<std::uint32_t>& codes) const {
    const std::set<std::string> distinct(labels.begin(), labels.end());
    for (const std::string& label : distinct) {
      if (const auto code = field.code_of(slot, label)) codes.push_back(*code);
    }
    std::ranges::sort(codes);
    return distinct.size();
  }

  NodeTerm::Pattern operator()(const LabelTerm& labels) const {
    CodeTerm term;
    term.wanted_count = look_up(labels.wanted, term.wanted);
    term.unwanted_count = look_up(labels.unwanted, term.unwanted);
    return term;
  }

  NodeTerm::Pattern operator()(BoxTerm box) const {
    if (field.view()->schema().channel(slot.name).precision == Precision::float32) {
      for (auto& part : box.parts) {
        if (part) part = Range{storage::to_single(part->low), storage::to_single(part->high)};
      }
    }
    if (slot.source != Source::direction) return box;
    Vector point;
    for (const auto& part : box.parts) point.push_back(part.value_or(Range{}).low);
    normalise(slot, point);
    for (std::size_t i = 0; i < point.size(); ++i) box.parts[i] = Range{point[i], point[i]};
    return box;
  }

  NodeTerm::Pattern operator()(const BitsTerm& term) const {
    BoxTerm box;
    for (const std::optional<bool>& bit : term.bits) {
      auto& part = box.parts.emplace_back();
      if (bit) part = *bit ? Range{1, 1} : Range{0, 0};
    }
    return box;
  }

  NodeTerm::Pattern operator()(const Interval& times) const {
    return BoxTerm{{Range{static_cast<double>(storage::micros(times.from)),
                          static_cast<double>(storage::micros(times.to))}}};
  }

  NodeTerm::Pattern operator()(const ClockTerm& clock) const { return clock; }
  NodeTerm::Pattern operator()(const PresenceTerm& any) const { return any; }
  NodeTerm::Pattern operator()(const GeoTerm& circle) const { return circle; }
  NodeTerm::Pattern operator()(const WordsTerm& /*words*/) const { refuse("nodes have no words"); }
  NodeTerm::Pattern operator()(const LatestTerm& /*latest*/) const {
    refuse("the filter 'latest' is for events, not for nodes");
  }
};

}  // namespace

NodeTerm::Pattern pattern_for(const FieldReader& field, const Slot& slot, const Term& term) {
  return std::visit(Converter{field, slot}, term.pattern);
}

}  // namespace stemdb::engine::fields
