// The public Nodes.
#include "stemdb/nodes.h"

#include <algorithm>
#include <queue>

#include "engine/fields/query/node_query.h"
#include "engine/read/access.h"

namespace stemdb {
namespace {

using engine::fields::NodeQuery;
using storage::NodeRecord;

struct Ranked {
  double score;
  std::uint64_t events;
  NodeId id;

  /// Whether it comes earlier among the hits.
  bool operator<(const Ranked& other) const {
    return std::tie(other.score, other.events, id) < std::tie(score, events, other.id);
  }
};

}  // namespace

Nodes::Nodes(const Reader& reader, std::string_view field)
    : field_(std::make_shared<engine::fields::FieldReader>(
          engine::Access::whole_view(reader, "nodes"), field)) {}

std::uint64_t Nodes::size() const { return field_->header().live_nodes; }

std::optional<Node> Nodes::get(NodeId id) const {
  const auto node = field_->find(id);
  return node ? std::optional{field_->read_out(id, *node)} : std::nullopt;
}

std::vector<Node> Nodes::list(NodeId from, std::size_t limit, const Cue& where) const {
  const NodeQuery query(*field_, Cue{}.where(where));
  std::vector<Node> nodes;
  field_->for_each(from, [&](NodeId id, const NodeRecord& node) {
    if (nodes.size() == limit) return false;
    if (query.score(node)) nodes.push_back(field_->read_out(id, node));
    return true;
  });
  return nodes;
}

Cursor Nodes::events(NodeId id) const {
  const std::string& name = field_->layout().name;
  if (!field_->find(id)) {
    throw Error(ErrorCode::not_found, "field '" + name + "' has no node " + std::to_string(id));
  }
  return engine::Access::snapshot(field_->view()).select({.where = Cue{}.in_node(name, id)});
}

std::vector<NodeHit> Nodes::recall(const Cue& cue) const {
  const NodeQuery query(*field_, cue);
  const std::size_t wanted = std::min(cue.offset, size()) + std::min(cue.k, size());
  if (wanted == 0) return {};
  std::priority_queue<Ranked> best;  // The worst is on top.
  search_nodes(*field_, query.search(), [&](NodeId id, const NodeRecord& node) {
    if (const auto score = query.score(node)) {
      const Ranked ranked{*score, node.events, id};
      if (best.size() < wanted || ranked < best.top()) best.push(ranked);
      if (best.size() > wanted) best.pop();
    }
    return best.size() < wanted ? 0 : best.top().score;
  });
  std::vector<NodeHit> hits;
  for (; best.size() > cue.offset; best.pop()) {
    const NodeRecord node = field_->fetch(best.top().id);
    hits.push_back({best.top().score, field_->read_out(best.top().id, node), query.matches(node)});
  }
  std::ranges::reverse(hits);
  return hits;
}

Completion Nodes::complete(const Cue& cue) const {
  Completion completion{.nodes = NodeQuery{*field_, cue}.activate()};
  if (completion.nodes.empty()) return completion;
  const std::vector<NodeRecord> active = field_->fetch(completion.nodes);
  for (const NodeRecord& node : active) completion.events += node.events;
  completion.extents = field_->extents_of(active);
  return completion;
}

Cue Nodes::lift(const Cue& cue) const {
  const Schema& schema = field_->view()->schema();
  const Field& field = *schema.find_field(field_->layout().name);
  Cue lifted = cue;
  const Cue below = engine::fields::take_terms(lifted, [&](std::string_view channel) {
    return !engine::fields::route_to(schema, field, channel).empty();
  });
  if (!below.terms.empty()) engine::fields::add_activation(lifted, *field_, below);
  return lifted;
}

}  // namespace stemdb
