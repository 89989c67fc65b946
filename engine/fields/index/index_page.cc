// One page of the tree of nodes. The heuristics here decide its speed, never its answers.
#include "engine/fields/index/index_page.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "engine/fields/art/lanes.h"

namespace stemdb::engine::fields {
namespace {

using Row = std::array<float, page_width>;

const float* row_of(const NodeIndexPage& page, std::size_t lane) {
  return &page.weights[lane * page_width];
}

std::size_t lane_count(const NodeIndexPage& page) { return page.weights.size() / page_width; }

// Unlike std::max, compilers vectorise this form.
float positive_part(float x) { return (x + std::abs(x)) / 2; }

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

Cut choose_cut(const NodeIndexPage& page, std::span<const float> radii) {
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

}  // namespace

NodeIndexPage empty_page(std::uint32_t height, std::size_t lanes) {
  NodeIndexPage page{.height = height, .weights = std::vector(lanes * page_width, -any_value)};
  page.entries.reserve(page_width);
  return page;
}

std::vector<float> lanes_of(const NodeIndexPage& page, std::size_t entry) {
  std::vector<float> lanes(lane_count(page));
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] = row_of(page, lane)[entry];
  return lanes;
}

void set_lanes(NodeIndexPage& page, std::size_t entry, std::span<const float> lanes) {
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    page.weights[lane * page_width + entry] = lanes[lane];
  }
}

void append_entry(NodeIndexPage& page, std::uint32_t target, std::span<const float> lanes) {
  set_lanes(page, page.entries.size(), lanes);
  page.entries.push_back(target);
}

std::vector<float> envelope(const NodeIndexPage& page) {
  std::vector<float> lanes(lane_count(page));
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

std::size_t choose_entry(const NodeIndexPage& page, std::span<const float> lanes,
                         std::span<const float> radii) {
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

NodeIndexPage split(NodeIndexPage& page, std::span<const float> radii) {
  const Cut cut = choose_cut(page, radii);
  std::array<std::size_t, page_width> order;
  std::iota(order.begin(), order.end(), 0);
  if (!radii.empty()) {
    const Row row = centres(page, cut.axis);
    std::ranges::sort(order, {}, [&row](std::size_t entry) {
      return std::pair{row[entry], entry};
    });
  }
  NodeIndexPage lower = empty_page(page.height, lane_count(page));
  NodeIndexPage upper = empty_page(page.height, lane_count(page));
  for (std::size_t rank = 0; rank < page_width; ++rank) {
    const std::size_t entry = order[rank];
    append_entry(rank < cut.rank ? lower : upper, page.entries[entry], lanes_of(page, entry));
  }
  page = std::move(lower);
  return upper;
}

}  // namespace stemdb::engine::fields
