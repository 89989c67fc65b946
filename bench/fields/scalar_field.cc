// A plain one-pass resonance search.
#include "bench/fields/scalar_field.h"

#include <numeric>

namespace stemdb::bench {
namespace {

using Kind = ScalarChannel::Kind;

double overlap_of(const ScalarChannel& channel, const double* x, const double* w) {
  if (channel.kind == Kind::symbol) return *x == *w ? 1 : 0;
  double overlap = 0;
  for (std::size_t i = 0; i < channel.width; ++i) overlap += std::min(x[i], w[i]);
  return overlap;
}

double norm_of(const ScalarChannel& channel, const double* values) {
  return channel.kind == Kind::symbol ? 1 : std::accumulate(values, values + channel.width, 0.0);
}

// The nodes of one channel, and the present input.
struct Weights {
  const ScalarChannel* channel;
  std::vector<double> values{};
  std::vector<double> norms{};
  const double* input = nullptr;
  double input_norm = 0;
};

// Negative if the node does not match.
double choice_of(const Field& field, const std::vector<Weights>& all, std::size_t node) {
  double choice = 0;
  for (const Weights& weights : all) {
    const ScalarChannel& channel = *weights.channel;
    const double overlap =
        overlap_of(channel, weights.input, &weights.values[node * channel.width]);
    const double unshared = channel.kind == Kind::set ? weights.norms[node] - overlap : 0;
    if (overlap < field.vigilance[0] * (weights.input_norm + unshared)) return -1;
    choice += field.weight[0] * overlap / (field.alpha[0] * channel.unit + weights.norms[node]);
  }
  return choice;
}

void learn(Weights& weights, std::size_t node) {
  const std::size_t width = weights.channel->width;
  if (node == weights.norms.size()) {
    weights.values.insert(weights.values.end(), weights.input, weights.input + width);
    weights.norms.push_back(0);
  }
  double* w = &weights.values[node * width];
  for (std::size_t i = 0; i < width; ++i) w[i] = std::min(w[i], weights.input[i]);
  weights.norms[node] = norm_of(*weights.channel, w);
}

}  // namespace

std::vector<NodeId> learn_by_scalar_search(const Field& field,
                                           std::span<const ScalarChannel> channels) {
  std::vector<Weights> all;
  for (const ScalarChannel& channel : channels) all.push_back({&channel});
  std::vector<NodeId> winners(channels[0].values.size() / channels[0].width);
  for (std::size_t row = 0; row < winners.size(); ++row) {
    for (Weights& weights : all) {
      weights.input = &weights.channel->values[row * weights.channel->width];
      weights.input_norm = norm_of(*weights.channel, weights.input);
    }
    const std::size_t nodes = all[0].norms.size();
    std::size_t winner = nodes;
    double best = -1;
    for (std::size_t node = 0; node < nodes; ++node) {
      const double choice = choice_of(field, all, node);
      if (choice > best) {
        best = choice;
        winner = node;
      }
    }
    for (Weights& weights : all) learn(weights, winner);
    winners[row] = winner;
  }
  return winners;
}

ScalarChannel box_channel(std::span<const double> values, const std::vector<int>& scales) {
  int unit = 1;
  for (const int scale : scales) unit = std::lcm(unit, scale);
  ScalarChannel channel{.width = 2 * scales.size(), .unit = static_cast<double>(unit)};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double value = values[i] * channel.unit / scales[i % scales.size()];
    channel.values.insert(channel.values.end(), {value, channel.unit - value});
  }
  return channel;
}

ScalarChannel symbol_channel(std::span<const std::uint32_t> codes) {
  return {Kind::symbol, 1, {codes.begin(), codes.end()}};
}

ScalarChannel set_channel(const BatchColumn& column) {
  const std::size_t width = column.labels.size();
  ScalarChannel channel{Kind::set, width, std::vector<double>(width * column.sizes.size())};
  auto code = column.codes.begin();
  for (std::size_t row = 0; row < column.sizes.size(); ++row) {
    for (std::uint32_t i = 0; i < column.sizes[row]; ++i) channel.values[row * width + *code++] = 1;
  }
  return channel;
}

}  // namespace stemdb::bench
