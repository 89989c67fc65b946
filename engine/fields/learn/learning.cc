// Feeds rows to learners, and writes the winners into the fields' columns.
#include "engine/fields/learn/learning.h"

#include "engine/fields/learn/input_reader.h"
#include "engine/fields/learn/learner.h"
#include "storage/table/table_reader.h"

namespace stemdb::engine::fields {
namespace {

struct IdRange {
  std::uint64_t first;
  std::uint64_t last;

  [[nodiscard]] std::uint64_t size() const { return last - first + 1; }
  [[nodiscard]] bool holds(std::uint64_t id) const { return first <= id && id <= last; }
  /// As a filter of subtrees.
  bool operator()(const storage::Extent& extent) const {
    return extent.min_id <= last && first <= extent.max_id;
  }
};

void push_node(storage::Column& column, NodeId node) {
  if (node == no_node) return column.push_missing();
  column.push(storage::bytes_of_one(node));
}

// Takes each block's bytes to be spread evenly over its range of ids.
double estimated_bytes(Draft& draft, IdRange ids) {
  double bytes = 0;
  const auto add = [&](const storage::Subtree& block) {
    const IdRange all{block.extent.min_id, block.extent.max_id};
    const IdRange shared{std::max(all.first, ids.first), std::min(all.last, ids.last)};
    bytes += static_cast<double>(block.extent.weight) * static_cast<double>(shared.size()) /
             static_cast<double>(all.size());
  };
  storage::for_each_block(draft.records(), draft.table(storage::TableId::events), ids, add);
  return bytes;
}

IdRange start_that_fits(Draft& draft, IdRange ids, std::size_t memory) {
  while (ids.size() > 1 && estimated_bytes(draft, ids) > static_cast<double>(memory)) {
    ids.last = ids.first + ids.size() / 2 - 1;
  }
  return ids;
}

// Has the last field learn from stored events, and returns a node for each id.
std::vector<NodeId> learn_from(Draft& draft, IdRange ids, std::size_t memory) {
  const storage::Catalog& catalog = draft.catalog();
  Learner learner(draft, catalog.field_columns.size() - 1);
  InputReader inputs(draft.definition(), learner.layout());
  std::vector<NodeId> nodes(ids.size(), no_node);
  for (IdRange rest = ids; rest.first <= rest.last;) {
    const IdRange piece = start_that_fits(draft, rest, memory / 2);  // Sorting takes as much again.
    const storage::Rows rows = storage::read_id_range(draft.records(), catalog.layout,
                                                      draft.events(), piece.first, piece.last);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      nodes[rows.ids[row] - ids.first] =
          learner.learn(inputs.read(rows, row), rows.times[row]).node;
    }
    rest.first = piece.last + 1;
  }
  learner.flush();
  return nodes;
}

// `nodes` has one entry for each id of the range.
void record_nodes(Draft& draft, std::size_t column, IdRange ids, const std::vector<NodeId>& nodes) {
  draft.table_writer(storage::TableId::events).edit(ids, [&](storage::Rows& rows) {
    storage::Column filled;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (ids.holds(rows.ids[row])) {
        push_node(filled, nodes[rows.ids[row] - ids.first]);
      } else {
        filled.append(rows.columns[column], storage::RowRange{row, row + 1});
      }
    }
    rows.columns[column] = std::move(filled);
    return true;
  });
}

// For the last field. An automatic scale has events behind it, so nodes are about to follow.
void take_auto_scales(Draft& draft) {
  const Schema& schema = draft.catalog().schema;
  if (std::ranges::none_of(Layout{schema, schema.fields.back()}.slots, &Slot::auto_scale)) return;
  const Layout layout{draft.with_scales_in_force(schema), schema.fields.back()};
  put_first_header(draft.shelf(shelf_of(draft.catalog().field_columns.back())), layout);
}

}  // namespace

struct Learning::OpenField {
  OpenField(Draft& draft, std::size_t field)
      : learner(draft, field), inputs(draft.definition(), learner.layout()) {}

  Learner learner;
  InputReader inputs;
};

Learning::Learning() = default;
Learning::~Learning() = default;

void Learning::admit(Draft& draft, storage::Rows& rows, std::size_t first,
                     std::vector<Placement>* placements) {
  const std::vector<std::size_t>& columns = draft.catalog().field_columns;
  for (std::size_t field = 0; field < columns.size(); ++field) {
    if (field == fields_.size()) fields_.push_back(std::make_unique<OpenField>(draft, field));
    auto& [learner, inputs] = *fields_[field];
    storage::Column& column = rows.columns[columns[field]];
    for (std::size_t row = first; row < rows.size(); ++row) {
      const Resonance winner = learner.learn(inputs.read(rows, row), rows.times[row]);
      push_node(column, winner.node);
      if (placements != nullptr && winner.node != no_node) {
        placements->push_back({learner.layout().name, winner.node, winner.novel});
      }
    }
  }
}

void Learning::finish() {
  for (const auto& field : fields_) field->learner.flush();
  fields_.clear();
}

// Where ids and times disagree, recording nodes rewrites the whole table. So that happens once for
// as many ids as memory has room for, though their events are read in smaller pieces.
void learn_from_stored_events(Draft& draft, std::size_t memory) {
  const storage::Extent all = draft.events().extent();
  take_auto_scales(draft);
  const std::uint64_t ids_per_pass = memory / sizeof(NodeId);
  for (std::uint64_t first = all.min_id; first <= all.max_id; first += ids_per_pass) {
    const IdRange pass{first, std::min(all.max_id, first + ids_per_pass - 1)};
    record_nodes(draft, draft.catalog().field_columns.back(), pass,
                 learn_from(draft, pass, memory));
  }
}

}  // namespace stemdb::engine::fields
