#include "query/search.h"

#include <limits>
#include <mutex>

#include "query/block_search.h"
#include "query/frontier.h"
#include "query/parallel.h"

namespace stemdb::query {
namespace {

// Starting a thread costs about as much as scanning this many blocks.
constexpr std::size_t blocks_before_threads = 48;

class BestSearch {
 public:
  BestSearch(const Source& source, const Plan& plan, std::size_t count, const Exclusions& none,
             Workspace& space)
      : source_(source), plan_(plan), none_(none), frontier_(source, plan, space), best_(count) {}

  /// Searches about `most` blocks. False if there is nothing left to search.
  bool run(std::size_t most, Workspace& space) {
    std::optional<Frontier::Entry> next;
    std::uintptr_t next_address = 0;
    for (std::size_t searched = 0; next || searched < most; ++searched) {
      const std::optional<Rank> bar = best_.bar();
      std::unique_lock lock{frontier_mutex_};
      const bool expected = next && frontier_.is_hopeful(next->hope, bar);
      const auto entry = expected ? next : frontier_.next_block(bar, space);
      if (!entry) return false;
      next = searched < most ? frontier_.ready_block(bar) : std::nullopt;
      lock.unlock();

      const std::uintptr_t address =
          expected ? next_address : source_.records.prefetch(entry->tree.ref);
      next_address = next ? source_.records.prefetch(next->tree.ref) : address;
      space.lead = next_address - address;
      const storage::Block block{source_.records.get(entry->tree.ref)};
      search_block(plan_, block, entry->tree, entry->bound, none_, best_, space);
    }
    return true;
  }

  std::vector<Found> take() { return best_.take(); }

 private:
  const Source& source_;
  const Plan& plan_;
  const Exclusions& none_;
  std::mutex frontier_mutex_;
  Frontier frontier_;
  BestRows best_;
};

std::vector<Found> search_best(const Source& source, const Plan& plan, std::size_t count,
                               const Exclusions& none, Workspace& space) {
  BestSearch search{source, plan, count, none, space};
  if (search.run(blocks_before_threads, space)) {
    run_on_threads(source.settings.threads, [&] {
      Workspace own{source};
      search.run(std::numeric_limits<std::size_t>::max(), own);
    });
  }
  return search.take();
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
