// Lists the rows that pass a plan of filters, block by block.
#include "query/plan/plan.h"

namespace stemdb::query {
namespace {

void add_block(const Source& source, const Plan& filter, const storage::Subtree& tree,
               std::size_t child, Workspace& space, Population& out) {
  storage::expect(tree.extent.rows - 1 < storage::max_block_rows, "a branch is malformed");
  if (!filter.empty()) {
    space.rows.set_first(tree.extent.rows);
    filter.keep_passing(block_of(source, tree), space);
    if (space.rows.chunks == 0) return;
  }
  out.by_key.emplace_back(tree.ref.key, out.parts.size());
  out.size += out.parts.emplace_back(tree, child, filter.empty() ? nullptr : &space.rows).size();
}

void add_passing(const Source& source, const Plan& filter, const storage::Subtree& tree,
                 Workspace& space, Population& out) {
  const std::size_t first = out.parts.size();
  if (tree.height == 0) {
    add_block(source, filter, tree, 0, space, out);
  } else {
    const storage::Branch branch{source.records, tree};
    ChildBounds bounds;
    storage::for_each_bit(
        filter.bound_children(branch, storage::first_bits(branch.size()), {}, 0, space, bounds),
        [&](std::size_t i) {
          tree.height == 1 ? add_block(source, filter, branch.child(i), i, space, out)
                           : add_passing(source, filter, branch.child(i), space, out);
        });
  }
  if (tree.height <= 1 && first < out.parts.size())
    out.families.push_back({tree, {first, out.parts.size()}});
}

}  // namespace

Population population_of(const Source& source, const Plan& filter) {
  Population population;
  population.parts.reserve(4 * storage::max_children);
  Workspace space{source};
  for (const storage::Subtree& run : source.table.runs) {
    const std::size_t first = population.parts.size();
    if (filter.bound(run.extent, space)) add_passing(source, filter, run, space, population);
    if (first < population.parts.size())
      population.runs.push_back({first, population.parts.size()});
  }
  std::ranges::sort(population.by_key);
  return population;
}

}  // namespace stemdb::query
