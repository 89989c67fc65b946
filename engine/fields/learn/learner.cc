// The resonance search and what follows it: the winner learns, or a node is born.
#include "engine/fields/learn/learner.h"

#include "stemdb/error.h"

namespace stemdb::engine::fields {

Learner::Learner(Draft& draft, std::size_t field, std::size_t memory)
    : layout_(draft.catalog().schema, draft.catalog().schema.fields[field]),
      pages_(draft.shelf(shelf_of(draft.catalog().field_columns[field])), layout_, memory),
      lanes_(layout_, pages_.header.origins),
      index_(pages_, lanes_.radii(), *draft.database().settings().kernels) {
  if (!pages_.header.members) complete_header();
  // Any that it finds have had their tree dropped.
  if (pages_.header.live_nodes == 0) pages_.for_each_live([this](NodeId id) { index_node(id); });
}

// With what format 1 leaves out.
void Learner::complete_header() {
  FieldHeader& header = pages_.header;
  header.members = 0;
  header.outsized = false;
  pages_.for_each_live([&](NodeId id) {
    const NodeRecord& node = pages_.node(id);
    add_members(node.events);
    header.outsized |= is_outsized(layout_, node);
  });
}

std::optional<Candidate> Learner::compete(const Input& input) {
  lanes_.encode(input, probe_);
  std::optional<Candidate> winner;
  double best = 0;
  for (const Candidate& candidate : index_.search(probe_)) {
    const auto choice = choice_if_matching(layout_, pages_.node(candidate.node), input);
    if (!choice) continue;
    if (!winner || *choice > best || (*choice == best && candidate.node < winner->node)) {
      winner = candidate;
      best = *choice;
    }
  }
  return winner;
}

NodeId Learner::add_node(const Input& input, std::int64_t time) {
  NodeRecord node = blank_node(layout_);
  fields::learn(layout_, node, input);
  node.events = 1;
  node.first = node.last = time;
  return enter(std::move(node));
}

NodeId Learner::adopt(NodeRecord node) {
  if (node.events != 0 && is_outsized(layout_, node)) pages_.header.outsized = true;
  return enter(std::move(node));
}

NodeId Learner::enter(NodeRecord node) {
  if (pages_.header.next_node == no_node) {
    throw Error(ErrorCode::no_space, "field '" + layout_.name + "' has run out of node ids");
  }
  pages_.bound_memory();
  if (node.events == 0) return pages_.add_node({});
  add_members(node.events);
  const NodeId id = pages_.add_node(std::move(node));
  index_node(id);
  return id;
}

void Learner::index_node(NodeId id) {
  pages_.bound_memory();
  lanes_.encode(pages_.node(id), key_);
  index_.insert(id, key_);
  ++pages_.header.live_nodes;
}

Resonance Learner::learn(const Input& input, std::int64_t time) {
  if (std::ranges::none_of(input, &Reading::present)) return {};
  const auto winner = compete(input);
  if (!winner) return Resonance{add_node(input, time), true};

  NodeRecord& node = pages_.edit_node(winner->node);
  ++node.events;
  add_members(1);
  node.first = std::min(node.first, time);
  node.last = std::max(node.last, time);
  if (fields::learn(layout_, node, input)) {
    lanes_.encode(node, key_);
    index_.update(*winner, key_);
  }
  return Resonance{winner->node, false};
}

void Learner::recount(const std::map<NodeId, Recount>& recounts) {
  constexpr std::size_t max_sought_nodes = 64;  // For more, it is quicker to visit the whole tree.
  std::vector<NodeId> gone;
  std::vector<NodeKey> keys_gone;
  for (const auto& [id, recount] : recounts) {
    pages_.bound_memory();
    NodeRecord& node = pages_.edit_node(id);
    storage::expect(recount.deleted + recount.stored.events <= node.events,
                    "a node has more events than it counts");
    node.events -= recount.deleted;
    add_members(-recount.deleted);
    if (node.events == 0) {
      if (gone.size() < max_sought_nodes) lanes_.encode(node, keys_gone.emplace_back());
      node = {};
      gone.push_back(id);
    } else if (node.events == recount.stored.events) {
      node.first = recount.stored.first;
      node.last = recount.stored.last;
    }
  }
  if (gone.empty()) return;
  const auto may_hold = [&](std::span<const float> above) {
    return keys_gone.size() < gone.size() || std::ranges::any_of(keys_gone, [&](const auto& own) {
             return lanes_.may_cover(above, own.lanes);
           });
  };
  index_.remove(gone, may_hold);
  pages_.header.live_nodes -= gone.size();
}

void Learner::forget_labels(const LabelTest& is_gone) {
  std::vector<NodeId> changed;
  pages_.for_each_live([&](NodeId id) {
    NodeRecord node = pages_.node(id);
    if (!fields::forget_labels(layout_, node, is_gone)) return;
    pages_.edit_node(id) = std::move(node);
    changed.push_back(id);
  });
  if (changed.empty()) return;
  // Their lanes may widen, which the pages above them must hear of.
  index_.remove(changed, [](std::span<const float> /*above*/) { return true; });
  pages_.header.live_nodes -= changed.size();
  for (const NodeId id : changed) index_node(id);
}

}  // namespace stemdb::engine::fields
