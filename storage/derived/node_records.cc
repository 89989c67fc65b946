// Writes and reads the FlatBuffer records of a field.
#include "storage/derived/node_records.h"

#include "node_generated.h"
#include "storage/derived/node_bounds.h"
#include "storage/records/flat.h"

namespace stemdb::storage {
namespace {

constexpr const char* malformed = "a record of a field is malformed";

template <class T>
std::span<const T> slice(std::span<const T> all, std::size_t begin, std::size_t end) {
  expect(begin <= end && end <= all.size(), malformed);
  return all.subspan(begin, end - begin);
}

// An allocator of its own would have a vector copy byte by byte.
SketchCodes codes_from(const flatbuffers::Vector<std::uint8_t>* stored) {
  SketchCodes codes(stored->size());
  std::ranges::copy(span_of(stored), codes.begin());
  return codes;
}

class StoredNodes {
 public:
  explicit StoredNodes(const fb::NodePage& table)
      : tallies_(span_of(table.tallies())),
        bounds_(span_of(table.bounds())),
        packed_(span_of(table.packed_bounds())),
        labels_(span_of(table.labels())),
        parts_(table.parts()) {
    expect(size() <= NodePage::capacity, malformed);
  }

  [[nodiscard]] std::size_t size() const { return tallies_.size(); }

  void read(std::size_t position, NodeRecord& node) const {
    const fb::NodeTally previous = position == 0 ? fb::NodeTally{} : tallies_[position - 1];
    const fb::NodeTally& tally = tallies_[position];
    node.events = tally.events();
    node.first = tally.first();
    node.last = tally.last();
    if (packed_.empty()) {
      const auto bounds = slice(bounds_, previous.bounds_end(), tally.bounds_end());
      node.bounds.assign(bounds.begin(), bounds.end());
    } else {
      const ByteView packed = slice(packed_, previous.bounds_end(), tally.bounds_end());
      unpack_bounds(packed, packed.empty() ? 0 : parts_, node.bounds);
    }
    const auto labels = slice(labels_, previous.labels_end(), tally.labels_end());
    node.labels.resize(labels.size());
    for (std::size_t i = 0; i < labels.size(); ++i) {
      node.labels[i] = {labels[i].channel(), labels[i].code(), labels[i].weight()};
    }
  }

 private:
  std::span<const fb::NodeTally> tallies_;
  std::span<const double> bounds_;
  ByteView packed_;
  std::span<const fb::NodeLabel> labels_;
  std::size_t parts_;
};

}  // namespace

Bytes encode(const FieldHeader& header) {
  flatbuffers::FlatBufferBuilder builder;
  return copy_of(finish(
      builder, fb::CreateFieldHeaderDirect(builder, header.next_node, header.live_nodes,
                                           header.next_index_page, header.root_page, &header.scales,
                                           &header.origins, header.members.value_or(0),
                                           header.sketched, header.rounded, header.outsized)));
}

Bytes encode(const NodePage& page) {
  std::vector<fb::NodeTally> tallies;
  Bytes packed;
  std::vector<fb::NodeLabel> labels;
  std::size_t parts = 0;
  tallies.reserve(page.nodes.size());
  if (!page.nodes.empty()) {
    packed.reserve(page.nodes.size() * (page.nodes[0].bounds.size() + 1) * sizeof(double));
    labels.reserve(page.nodes.size() * page.nodes[0].labels.size());
  }
  for (const NodeRecord& node : page.nodes) {
    parts = std::max(parts, node.bounds.size() / 2);
    pack_bounds(node.bounds, packed);
    for (const NodeLabel& label : node.labels) {
      labels.emplace_back(label.channel, label.code, label.weight);
    }
    tallies.emplace_back(node.events, node.first, node.last, packed.size(), labels.size());
  }
  const std::vector<double> none;
  flatbuffers::FlatBufferBuilder builder(2048 + packed.size() + 16 * labels.size());
  return copy_of(
      finish(builder, fb::CreateNodePageDirect(builder, &tallies, &none, &labels, &packed, parts)));
}

Bytes encode(const NodeIndexPage& page) {
  std::size_t bytes = 512 + 4 * page.weights.size();
  for (const LeafSketches& own : page.sketches) {
    bytes += 256 + own.sums.size() + own.corners.size() + own.widths.size();
  }
  flatbuffers::FlatBufferBuilder builder(bytes);
  std::vector<flatbuffers::Offset<fb::LeafSketches>> sketches;
  sketches.reserve(page.sketches.size());
  for (const LeafSketches& own : page.sketches) {
    const auto sums = builder.CreateVector(own.sums.data(), own.sums.size());
    const auto sizes = builder.CreateVector(own.sizes);
    const auto corners = builder.CreateVector(own.corners.data(), own.corners.size());
    const auto widths = builder.CreateVector(own.widths.data(), own.widths.size());
    sketches.push_back(fb::CreateLeafSketches(builder, own.unseen, sums, sizes, corners, widths));
  }
  return copy_of(finish(
      builder, fb::CreateNodeIndexPageDirect(builder, page.height, &page.entries, &page.weights,
                                             sketches.empty() ? nullptr : &sketches)));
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
  header.sketched = table.sketched();
  header.rounded = table.rounded();
  header.outsized = table.outsized() || !header.members;
  expect(header.scales.size() == header.origins.size(), malformed);
}

void decode(const Record& record, NodePage& page) {
  const StoredNodes stored{head_of<fb::NodePage>(record)};
  page.nodes.resize(stored.size());
  for (std::size_t i = 0; i < stored.size(); ++i) stored.read(i, page.nodes[i]);
}

void decode(const Record& record, std::size_t position, NodeRecord& node) {
  const StoredNodes stored{head_of<fb::NodePage>(record)};
  if (position < stored.size()) return stored.read(position, node);
  node = {};
}

void decode(const Record& record, NodeIndexPage& page) {
  const auto& table = head_of<fb::NodeIndexPage>(record);
  page.height = table.height();
  page.entries = copy_of(table.entries());
  page.weights = copy_of(table.weights());
  page.sketches.clear();
  if (table.sketches() != nullptr) {
    for (const fb::LeafSketches* stored : *table.sketches()) {
      page.sketches.push_back({stored->unseen(), codes_from(stored->sums()),
                               copy_of(stored->sizes()), codes_from(stored->corners()),
                               codes_from(stored->widths())});
    }
  }
  expect(!page.entries.empty() && page.entries.size() < NodeIndexPage::capacity, malformed);
}

}  // namespace stemdb::storage
