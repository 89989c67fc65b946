// Writes and reads the FlatBuffer records of a field.
#include "storage/derived/node_records.h"

#include "node_generated.h"
#include "storage/records/flat.h"

namespace stemdb::storage {
namespace {

constexpr const char* malformed = "a record of a field is malformed";

template <class T>
std::span<const T> slice(std::span<const T> all, std::size_t begin, std::size_t end) {
  expect(begin <= end && end <= all.size(), malformed);
  return all.subspan(begin, end - begin);
}

}  // namespace

Bytes encode(const FieldHeader& header) {
  flatbuffers::FlatBufferBuilder builder;
  return copy_of(finish(
      builder, fb::CreateFieldHeaderDirect(builder, header.next_node, header.live_nodes,
                                           header.next_index_page, header.root_page, &header.scales,
                                           &header.origins, header.members.value_or(0))));
}

Bytes encode(const NodePage& page) {
  std::vector<fb::NodeTally> tallies;
  std::vector<double> bounds;
  std::vector<fb::NodeLabel> labels;
  tallies.reserve(page.nodes.size());
  if (!page.nodes.empty()) {
    bounds.reserve(page.nodes.size() * page.nodes[0].bounds.size());
    labels.reserve(page.nodes.size() * page.nodes[0].labels.size());
  }
  for (const NodeRecord& node : page.nodes) {
    bounds.insert(bounds.end(), node.bounds.begin(), node.bounds.end());
    for (const NodeLabel& label : node.labels) {
      labels.emplace_back(label.channel, label.code, label.weight);
    }
    tallies.emplace_back(node.events, node.first, node.last, bounds.size(), labels.size());
  }
  flatbuffers::FlatBufferBuilder builder(2048 + 8 * bounds.size() + 16 * labels.size());
  return copy_of(finish(builder, fb::CreateNodePageDirect(builder, &tallies, &bounds, &labels)));
}

Bytes encode(const NodeIndexPage& page) {
  flatbuffers::FlatBufferBuilder builder(512 + 4 * page.weights.size());
  return copy_of(finish(
      builder, fb::CreateNodeIndexPageDirect(builder, page.height, &page.entries, &page.weights)));
}

void decode(const Record& record, FieldHeader& header) {
  const auto& table = head_of<fb::FieldHeader>(record);
  header.next_node = table.next_node();
  header.live_nodes = table.live_nodes();
  header.next_index_page = table.next_index_page();
  header.root_page = table.root_page();
  header.scales = copy_of(table.scales());
  header.origins = copy_of(table.origins());
  header.members = table.members() != 0 || header.live_nodes == 0 ? std::optional{table.members()}
                                                                  : std::nullopt;
  expect(header.scales.size() == header.origins.size(), malformed);
}

void decode(const Record& record, NodePage& page) {
  const auto& table = head_of<fb::NodePage>(record);
  const auto tallies = span_of(table.tallies());
  const auto all_bounds = span_of(table.bounds());
  const auto all_labels = span_of(table.labels());
  expect(tallies.size() <= NodePage::capacity, malformed);
  page.nodes.resize(tallies.size());
  fb::NodeTally previous;
  for (std::size_t position = 0; position < tallies.size(); ++position) {
    const fb::NodeTally& tally = tallies[position];
    NodeRecord& node = page.nodes[position];
    node.events = tally.events();
    node.first = tally.first();
    node.last = tally.last();
    const auto bounds = slice(all_bounds, previous.bounds_end(), tally.bounds_end());
    node.bounds.assign(bounds.begin(), bounds.end());
    const auto labels = slice(all_labels, previous.labels_end(), tally.labels_end());
    node.labels.resize(labels.size());
    for (std::size_t i = 0; i < labels.size(); ++i) {
      node.labels[i] = {labels[i].channel(), labels[i].code(), labels[i].weight()};
    }
    previous = tally;
  }
}

void decode(const Record& record, NodeIndexPage& page) {
  const auto& table = head_of<fb::NodeIndexPage>(record);
  page.height = table.height();
  page.entries = copy_of(table.entries());
  page.weights = copy_of(table.weights());
  expect(!page.entries.empty() && page.entries.size() < NodeIndexPage::capacity, malformed);
}

}  // namespace stemdb::storage
