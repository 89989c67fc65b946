#include "query/search.h"

#include <limits>
#include <memory>

#include "query/block_search.h"
#include "query/frontier.h"
#include "query/parallel.h"

namespace stemdb::query {
namespace {

// Starting a thread costs about as much as scanning this many blocks.
constexpr std::size_t blocks_before_threads = 48;

std::vector<Found> search_best(const Source& source, const Plan& plan, std::size_t count,
                               const Exclusions& none, Workspace& space) {
  Frontier frontier{source, plan, space};
  std::mutex frontier_mutex;
  BestRows best{count};
  const auto search_next = [&](Workspace& own) {
    std::unique_lock lock{frontier_mutex};
    const auto entry = frontier.next_block(best.bar(), own);
    lock.unlock();
    if (!entry) return false;
    const storage::Block block{source.records.get(entry->tree.ref)};
    search_block(plan, block, entry->tree, entry->bound, none, best, own);
    return true;
  };

  for (std::size_t blocks = 1; search_next(space); ++blocks) {
    if (blocks < blocks_before_threads || source.settings.threads == 1) continue;
    run_on_threads(source.settings.threads, [&] {
      const auto own = std::make_unique<Workspace>(source);
      while (search_next(*own)) {
      }
    });
  }
  return best.take();
}

// Whether a row is a hit depends on all better hits, so they are found one at a time. A block waits
// in the frontier with the rank of its best row, and is searched again once that has been decided.
std::vector<Found> search_in_turn(const Source& source, const Plan& plan, std::size_t count,
                                  Exclusions& exclusions, Workspace& space) {
  Frontier frontier{source, plan, space};
  std::vector<Found> kept;
  while (auto entry = frontier.next_block(std::nullopt, space)) {
    if (exclusions.excludes(entry->tree.extent)) continue;
    const storage::Block block{source.records.get(entry->tree.ref)};
    if (entry->row && !exclusions.excludes(block, *entry->row, space)) {
      kept.push_back({entry->hope, {entry->tree.ref, *entry->row}});
      if (kept.size() == count) break;
      exclusions.keep(block, *entry->row, space);
    }
    BestRows best{1};
    search_block(plan, block, entry->tree, entry->bound, exclusions, best, space);
    for (const Found& found : best.take()) {
      frontier.push({found.rank, entry->bound, entry->tree, found.address.row});
    }
  }
  return kept;
}

}  // namespace

std::vector<Found> search(const Source& source, const Plan& plan, const Cue& cue,
                          Workspace& space) {
  if (plan.empty()) throw Error(ErrorCode::invalid_argument, "the cue has no term and no filter");
  Exclusions exclusions{source, cue};
  if (cue.k == 0) return {};
  const std::size_t count =
      cue.k + std::min(cue.offset, std::numeric_limits<std::size_t>::max() - cue.k);
  return exclusions.any() ? search_in_turn(source, plan, count, exclusions, space)
                          : search_best(source, plan, count, exclusions, space);
}

}  // namespace stemdb::query
