// One page of the tree of nodes. The heuristics here decide its speed, never its answers.
#include "engine/fields/index/index_page.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

namespace stemdb::engine::fields {
namespace {

using Row = std::array<float, page_width>;

std::size_t lanes_in(const NodeIndexPage& page) { return page.weights.size() / page_width; }

// Entries that let everything pass sort last, so that splits gather them.
Row centres(const NodeIndexPage& page, std::size_t axis) {
  const float* up = row_of(page, 2 * axis);
  const float* down = row_of(page, 2 * axis + 1);
  Row row;
  for (std::size_t entry = 0; entry < page_width; ++entry) {
    row[entry] = up[entry] == any_value ? any_value : (up[entry] - down[entry]) / 2;
  }
  return row;
}

// Each side of a cut keeps at least this many entries.
constexpr std::size_t least_entries = page_width / 4;

struct Cut {
  std::size_t axis = 0;
  std::size_t rank = page_width / 2;
};

Cut choose_cut(const NodeIndexPage& page, Radii radii) {
  if (radii.empty()) return {.rank = page_width - 1};
  Cut cut;
  double widest = 0;
  for (std::size_t axis = 0; axis < radii.size(); ++axis) {
    Row row = centres(page, axis);
    if (std::ranges::count(row, row[0]) == page_width) continue;
    std::ranges::sort(row);
    const double spread =
        (double{row[page_width - least_entries]} - row[least_entries - 1]) / double{radii[axis]};
    if (spread <= widest) continue;
    widest = spread;
    cut.axis = axis;
    double best = 0;
    for (std::size_t rank = least_entries; rank <= page_width - least_entries; ++rank) {
      const auto balance = static_cast<double>(rank * (page_width - rank));
      const double merit = (double{row[rank]} - row[rank - 1]) * balance * balance;
      if (merit > best) {
        best = merit;
        cut.rank = rank;
      }
    }
  }
  return cut;
}

Sketch sketch_of(const storage::LeafSketches& all, std::size_t entry) {
  const std::size_t length = boxes_of(all).length;
  Sketch sketch{.seen = (all.unseen >> entry & 1) == 0,
                .sums = storage::Bytes(all.sums.size() / page_width),
                .size = all.sizes[entry],
                .corner = storage::Bytes(length),
                .widths = storage::Bytes(length)};
  for (std::size_t axis = 0; axis < sketch.sums.size(); ++axis) {
    sketch.sums[axis] = all.sums[axis * page_width + entry];
  }
  std::copy_n(&all.corners[entry * length], length, sketch.corner.begin());
  if (!all.widths.empty()) std::copy_n(&all.widths[entry * length], length, sketch.widths.begin());
  return sketch;
}

// The entry may be the next.
void set_sketch(storage::LeafSketches& all, std::size_t entry, const Sketch& sketch) {
  const std::size_t length = sketch.corner.size();
  const auto put_codes = [&](const storage::Bytes& own, storage::SketchCodes& codes) {
    codes.reserve(page_width * length);
    codes.resize(all.sizes.size() * length);
    std::ranges::copy(own, &codes[entry * length]);
  };
  all.unseen = (all.unseen & ~(1U << entry)) | (sketch.seen ? 0 : 1U << entry);
  all.sums.resize(sketch.sums.size() * page_width);
  for (std::size_t axis = 0; axis < sketch.sums.size(); ++axis) {
    all.sums[axis * page_width + entry] = sketch.sums[axis];
  }
  all.sizes.resize(std::max(all.sizes.size(), entry + 1));
  all.sizes[entry] = sketch.size;
  put_codes(sketch.corner, all.corners);
  if (!all.widths.empty() || std::ranges::max(sketch.widths) > 0)
    put_codes(sketch.widths, all.widths);
}

// Of the `entries`, those whose sketches leave a match possible.
std::uint32_t sketches_matching(const storage::LeafSketches& all, const SketchProbe& probe,
                                std::uint32_t entries, const query::Kernels& kernels) {
  std::uint32_t near = entries & ~all.unseen &
                       kernels.near_points(all.sums.data(), probe.sums.data(),
                                           all.sums.size() / page_width, probe.sums_limit);
  if (near != 0) {
    std::array<std::int32_t, page_width> room;
    for (std::uint32_t rest = near; rest != 0; rest &= rest - 1) {
      const int entry = std::countr_zero(rest);
      room[entry] = probe.limit - std::min<std::int64_t>(all.sizes[entry], probe.limit + 1);
    }
    near = kernels.near_boxes(boxes_of(all), probe.codes.data(), near, room.data());
  }
  return near | (entries & all.unseen);
}

}  // namespace

NodeIndexPage empty_page(std::uint32_t height, std::size_t lanes) {
  NodeIndexPage page{.height = height, .weights = std::vector(lanes * page_width, -any_value)};
  page.entries.reserve(page_width);
  return page;
}

std::vector<float> lanes_of(const NodeIndexPage& page, std::size_t entry) {
  std::vector<float> lanes(lanes_in(page));
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] = row_of(page, lane)[entry];
  return lanes;
}

void set_lanes(NodeIndexPage& page, std::size_t entry, std::span<const float> lanes) {
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    page.weights[lane * page_width + entry] = lanes[lane];
  }
}

NodeKey key_of(const NodeIndexPage& page, std::size_t entry) {
  NodeKey key{lanes_of(page, entry)};
  for (const auto& all : page.sketches) key.sketches.push_back(sketch_of(all, entry));
  return key;
}

void set_key(NodeIndexPage& page, std::size_t entry, const NodeKey& key) {
  set_lanes(page, entry, key.lanes);
  page.sketches.resize(key.sketches.size());
  for (std::size_t i = 0; i < key.sketches.size(); ++i)
    set_sketch(page.sketches[i], entry, key.sketches[i]);
}

void append_entry(NodeIndexPage& page, std::uint32_t target, const NodeKey& key) {
  set_key(page, page.entries.size(), key);
  page.entries.push_back(target);
}

std::uint32_t entries_matching(const NodeIndexPage& page, const Probe& probe,
                               const query::Kernels& kernels) {
  std::uint32_t entries = all_entries(page);
  const auto resonate = [&](const std::vector<query::LaneGroup>& groups) {
    if (entries == 0 || groups.empty()) return;
    entries &=
        kernels.resonate(page.weights.data(), probe.lanes.data(), groups.data(), groups.size());
  };
  resonate(probe.groups);
  for (std::size_t i = 0; i < page.sketches.size() && entries != 0; ++i) {
    if (!probe.sketches[i].present) continue;
    entries = sketches_matching(page.sketches[i], probe.sketches[i], entries, kernels);
  }
  resonate(probe.summed_groups);  // In a leaf they add only what is too far for a sketch to tell.
  return entries;
}

query::SketchedBoxes boxes_of(const storage::LeafSketches& sketches) {
  return {sketches.corners.data(), sketches.widths.empty() ? nullptr : sketches.widths.data(),
          sketches.corners.size() / sketches.sizes.size()};
}

std::vector<float> envelope(const NodeIndexPage& page) {
  std::vector<float> lanes(lanes_in(page));
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    lanes[lane] = std::ranges::max(std::span{row_of(page, lane), page.entries.size()});
  }
  return lanes;
}

bool covers(const NodeIndexPage& page, std::size_t entry, std::span<const float> lanes) {
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    if (row_of(page, lane)[entry] < lanes[lane]) return false;
  }
  return true;
}

void widen(NodeIndexPage& page, std::size_t entry, std::span<const float> lanes) {
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    float& weight = page.weights[lane * page_width + entry];
    weight = std::max(weight, lanes[lane]);
  }
}

double radii_between(std::span<const float> a, std::span<const float> b, Radii radii) {
  double sum = 0;
  for (std::size_t axis = 0; axis < radii.size(); ++axis) {
    const auto middle = [&](auto lanes) {
      return (double{lanes[2 * axis]} - lanes[2 * axis + 1]) / 2;
    };
    sum += std::abs(middle(a) - middle(b)) / radii[axis];
  }
  return sum;
}

std::size_t choose_entry(const NodeIndexPage& page, std::span<const float> lanes, Radii radii) {
  if (radii.empty()) return page.entries.size() - 1;
  std::array<double, page_width> volume;
  std::array<double, page_width> grown;
  volume.fill(1);
  grown.fill(1);
  const std::size_t count = page.entries.size();
  for (std::size_t axis = 0; axis < radii.size(); ++axis) {
    const float* up = row_of(page, 2 * axis);
    const float* down = row_of(page, 2 * axis + 1);
    const float high = lanes[2 * axis];
    const float low = lanes[2 * axis + 1];
    const double margin = 2.0 * radii[axis];
    for (std::size_t entry = 0; entry < page_width; ++entry) {
      const float extent = up[entry] + down[entry];
      const float loss = positive_part(high - up[entry]) + positive_part(low - down[entry]);
      volume[entry] *= margin + positive_part(extent);
      grown[entry] *= margin + positive_part(extent + loss);
    }
    // Only ratios matter, and eight factors fit in a double.
    if (axis % 8 == 7) {
      const double unit = 1 / *std::min_element(grown.begin(), grown.begin() + count);
      for (std::size_t entry = 0; entry < page_width; ++entry) {
        volume[entry] = std::min(volume[entry] * unit, 1e40);
        grown[entry] = std::min(grown[entry] * unit, 2e40);
      }
    }
  }
  const auto cost = [&](std::size_t entry) {
    return std::pair{grown[entry] - volume[entry], volume[entry]};
  };
  std::size_t best = 0;
  for (std::size_t entry = 1; entry < count; ++entry) {
    if (cost(entry) < cost(best)) best = entry;
  }
  return best;
}

NodeIndexPage split(NodeIndexPage& page, Radii radii) {
  const Cut cut = choose_cut(page, radii);
  std::array<std::size_t, page_width> order;
  std::iota(order.begin(), order.end(), 0);
  if (!radii.empty()) {
    const Row row = centres(page, cut.axis);
    std::ranges::sort(order, {}, [&row](std::size_t entry) {
      return std::pair{row[entry], entry};
    });
  }
  NodeIndexPage lower = empty_page(page.height, lanes_in(page));
  NodeIndexPage upper = empty_page(page.height, lanes_in(page));
  for (std::size_t rank = 0; rank < page_width; ++rank) {
    const std::size_t entry = order[rank];
    append_entry(rank < cut.rank ? lower : upper, page.entries[entry], key_of(page, entry));
  }
  page = std::move(lower);
  return upper;
}

}  // namespace stemdb::engine::fields
