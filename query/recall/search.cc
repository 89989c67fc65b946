#include "query/recall/search.h"

#include <limits>
#include <mutex>

#include "query/kernels/prefetch.h"
#include "query/recall/parallel.h"
#include "query/recall/turn_search.h"

namespace stemdb::query {
namespace {

// Starting a thread costs about as much as scanning this many blocks.
constexpr std::size_t blocks_before_threads = 48;
constexpr std::size_t max_blocks_at_once = 64;
constexpr std::size_t max_guessed_hits = 1024;
constexpr std::size_t usual_head_size = 832;
constexpr std::size_t usual_tracked_size = 8192;

class BestSearch {
 public:
  BestSearch(const Source& source, const Plan& plan, std::size_t count,
             const Exclusions& exclusions, Workspace& space)
      : source_(source),
        plan_(plan),
        exclusions_(exclusions),
        frontier_(source, plan, space),
        best_(count) {}

  /// Searches about `most` blocks. False if there is nothing left to search.
  bool run(std::size_t most, Workspace& space) {
    BestRows::Handle best{best_};
    std::vector<Located> blocks;
    const auto address_at = [&](std::size_t i) {
      return address_of(blocks[std::min(i, blocks.size() - 1)].bytes.data());
    };
    for (std::size_t searched = 0; searched < most; searched += blocks.size()) {
      // A search that has gone on for long is likely to go on.
      take_blocks(std::min(2 + searched, max_blocks_at_once), best.threshold(), space, blocks);
      if (blocks.empty()) return false;
      std::array<std::optional<storage::Block>, 2> open;  // This one and the next, in turns.
      const auto block_at = [&](std::size_t i) -> const storage::Block& {
        auto& block = open[i % 2];
        if (!block)
          block.emplace(source_.records.get_located(blocks[i].entry.tree.ref, blocks[i].bytes));
        return *block;
      };
      for (std::size_t i = 0; i < blocks.size(); open[i++ % 2].reset()) {
        const Frontier::Entry& entry = blocks[i].entry;
        if (!frontier_.may_beat(entry.upper_bound, best.threshold())) break;
        prefetch_bytes(address_at(i + 2), usual_head_size);
        space.lead = address_at(i + 1) - address_at(i);
        space.next = nullptr;
        // Damage to the next block matters only if the search comes to it.
        if (searched != 0 && i + 1 < blocks.size())
          storage::unless_damaged([&] { space.next = &block_at(i + 1); });
        search_block(plan_, block_at(i), entry, exclusions_, best, space);
      }
      space.next = nullptr;
    }
    return true;
  }

  std::vector<Found> take() { return best_.take(); }

 private:
  struct Located {
    Frontier::Entry entry;
    storage::ByteView bytes;
  };

  /// The best block, and those after it that need no branch opened.
  void take_blocks(std::size_t most, const std::optional<Rank>& threshold, Workspace& space,
                   std::vector<Located>& blocks) {
    blocks.clear();
    const std::lock_guard lock{frontier_mutex_};
    for (auto entry = frontier_.next_block(threshold, space); entry;
         entry = frontier_.ready_block(threshold)) {
      blocks.push_back({*entry, source_.records.locate(entry->tree.ref)});
      // A search for one track reads a little of every strip, each after the one before.
      const storage::ByteView bytes = blocks.back().bytes;
      if (blocks.size() <= 2) {
        prefetch_bytes(address_of(bytes.data()), entry->side.rows == Side::Rows::holding
                                                     ? std::min(bytes.size(), usual_tracked_size)
                                                     : usual_head_size);
      }
      if (blocks.size() == most) break;
    }
  }

  const Source& source_;
  const Plan& plan_;
  const Exclusions& exclusions_;
  std::mutex frontier_mutex_;
  Frontier frontier_;
  BestRows best_;
};

std::vector<Found> search_best(const Source& source, const Plan& plan, std::size_t count,
                               const Exclusions& exclusions, Workspace& space) {
  BestSearch search{source, plan, count, exclusions, space};
  if (search.run(blocks_before_threads, space)) {
    run_on_threads(source.settings.threads, [&] {
      Workspace own{source};
      search.run(std::numeric_limits<std::size_t>::max(), own);
    });
  }
  return search.take();
}

// Whether a row is a hit depends on all better hits.
std::vector<Found> search_in_turn(const Source& source, const Plan& plan, std::size_t count,
                                  Exclusions& exclusions, Workspace& space) {
  // Often the best rows are nearly all hits, and finding those takes far less work.
  const std::size_t guess = std::min(count, max_guessed_hits) * 2;
  const std::vector<Found> best_rows = search_best(source, plan, guess, exclusions, space);
  std::vector<Found> kept;
  for (const Found& found : best_rows) {
    const storage::Block block{source.records.get(found.address.block)};
    if (exclusions.excludes(block, found.address.row, space)) continue;
    kept.push_back(found);
    if (kept.size() == count) return kept;
    exclusions.keep(block, found.address.row, space);
  }
  if (best_rows.size() < guess) return kept;

  TurnSearch in_turn{source, plan, exclusions, space};
  while (const auto found = in_turn.best(space)) {
    kept.push_back(*found);
    if (kept.size() == count) break;
    exclusions.keep(storage::Block{source.records.get(found->address.block)}, found->address.row,
                    space);
  }
  return kept;
}

}  // namespace

std::vector<Found> search(const Source& source, const Plan& plan, const Cue& cue,
                          Workspace& space) {
  expect_question(cue);
  Exclusions exclusions{source, cue};
  if (cue.k == 0) return {};
  const std::size_t count = hits_needed(cue);
  return exclusions.any() ? search_in_turn(source, plan, count, exclusions, space)
                          : search_best(source, plan, count, exclusions, space);
}

}  // namespace stemdb::query
