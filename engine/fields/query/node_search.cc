// The frontier of the descent, and when to give it up for a scan.
#include "engine/fields/query/node_search.h"

#include <algorithm>
#include <queue>

#include "engine/fields/index/page_cache.h"
#include "engine/fields/query/term_ceiling.h"

namespace stemdb::engine::fields {
namespace {

// Work is counted in what a scan takes for one part of one node.
constexpr double work_per_scanned_node = 8;
constexpr double work_per_record = 200;

class Descent {
 public:
  Descent(const FieldReader& field, const NodeSearch& search)
      : field_(field), search_(search), least_score_(search.least_score) {
    std::vector<double> origins = field.header().origins;
    Lanes lanes{field.layout(), origins};
    for (const NodeTerm& term : search.terms) {
      ceilings_.emplace_back(term, field, lanes);
      total_weight_ += term.weight;
    }
  }

  /// Returns false if it gave up.
  bool run(const NodeVisitor& visit) {
    const FieldHeader& header = field_.header();
    if (header.live_nodes == 0) return true;
    if (header.outsized || std::ranges::none_of(ceilings_, &TermCeiling::is_selective))
      return false;
    const auto parts = static_cast<double>(field_.layout().parts);
    double work_left = search_.patience * header.live_nodes * (work_per_scanned_node + parts);
    frontier_.push({HUGE_VAL, 1, header.root_page});
    while (!frontier_.empty() && frontier_.top().score >= least_score_) {
      if (work_left < work_per_record) return false;
      const Lead lead = frontier_.top();
      frontier_.pop();
      if (lead.level > 0) {
        expand(lead.target);
        work_left -= work_per_record + work_per_scanned_node * page_width +
                     static_cast<double>(heap_bytes(page_)) / 32;
      } else {
        least_score_ = std::max(least_score_, visit(lead.target, field_.fetch(lead.target)));
        visited_.push_back(lead.target);
        work_left -= work_per_record + 2 * parts;
      }
    }
    return true;
  }

  void scan_the_rest(const NodeVisitor& visit) {
    std::ranges::sort(visited_);
    auto next = visited_.begin();
    field_.for_each(0, [&](NodeId id, const NodeRecord& node) {
      while (next != visited_.end() && *next < id) ++next;
      if (next == visited_.end() || *next != id) visit(id, node);
      return true;
    });
  }

 private:
  struct Lead {
    double score;         // No node under it scores more.
    std::uint32_t level;  // 0 for a node, and above for a page.
    std::uint32_t target;

    // Of equals the lowest comes first, since nodes raise the least score.
    bool operator<(const Lead& other) const {
      return score != other.score ? score < other.score : level > other.level;
    }
  };

  void expand(std::uint32_t number) {
    constexpr double score_error = 1e-9;
    read_page(field_.shelf(), number, field_.layout(), page_);
    std::array<double, page_width> sums{};
    std::uint32_t passing = all_entries(page_);
    TermCeiling::Responses best;
    for (std::size_t i = 0; i < ceilings_.size(); ++i) {
      const NodeTerm& term = search_.terms[i];
      ceilings_[i].bound(page_, best);
      for (std::size_t entry = 0; entry < page_.entries.size(); ++entry) {
        sums[entry] += term.weight * best[entry].choice;
        passing &= ~(static_cast<std::uint32_t>(best[entry].fit < term.vigilance) << entry);
      }
    }
    for (std::size_t entry = 0; entry < page_.entries.size(); ++entry) {
      if ((passing >> entry & 1) == 0) continue;
      const double score = total_weight_ > 0 ? sums[entry] / total_weight_ * (1 + score_error) : 1;
      if (score > 0 && score >= least_score_)
        frontier_.push({score, page_.height, page_.entries[entry]});
    }
  }

  const FieldReader& field_;
  const NodeSearch& search_;
  std::vector<TermCeiling> ceilings_;  // One for each term.
  double total_weight_ = 0;
  double least_score_;
  std::priority_queue<Lead> frontier_;
  NodeIndexPage page_;
  std::vector<NodeId> visited_;
};

}  // namespace

void search_nodes(const FieldReader& field, const NodeSearch& search, const NodeVisitor& visit) {
  Descent descent{field, search};
  if (!field.view()->source().settings.prune || !descent.run(visit)) descent.scan_the_rest(visit);
}

}  // namespace stemdb::engine::fields
