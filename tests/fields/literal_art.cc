// The equations of docs/models.md, with no regard for speed.
#include "tests/fields/literal_art.h"

#include <algorithm>
#include <cmath>

namespace stemdb::testing {
namespace {

using Activity = LiteralArt::Activity;

double at(const Activity& vector, std::size_t i) { return i < vector.size() ? vector[i] : 0; }

double of(const std::vector<double>& parameter, std::size_t i) {
  return parameter.at(parameter.size() == 1 ? 0 : i);
}

double ratio(Duration part, Duration whole) {
  return static_cast<double>(part.count()) / static_cast<double>(whole.count());
}

Activity complement_coded(Activity values) {
  const std::size_t parts = values.size();
  for (std::size_t i = 0; i < parts; ++i) values.push_back(1 - values[i]);
  return values;
}

Activity one_bit_each(const Labels& labels) {
  Activity bits(1);
  for (const std::string& label : labels) {
    const std::size_t bit = std::stoul(label);
    bits.resize(std::max(bits.size(), bit + 1));
    bits[bit] = 1;
  }
  return bits;
}

// The shorter of the two arcs that hold both the arc and the time.
Activity covering_arc(const Activity& arc, double time) {
  const double ahead = std::fmod(time - arc[0] + 1, 1);
  const Activity forwards{arc[0], std::max(arc[1], ahead)};
  const Activity backwards{arc[0] - (1 - ahead), arc[1] + (1 - ahead)};
  return forwards[1] <= backwards[1] ? forwards : backwards;
}

}  // namespace

LiteralArt::LiteralArt(Schema schema, Field field, Time epoch)
    : schema_(std::move(schema)), field_(std::move(field)), epoch_(epoch) {}

Activity LiteralArt::code(const Event& event, const std::string& name) const {
  if (name == "time") return complement_coded({ratio(event.time - epoch_, schema_.time_scale)});
  if (name == "time_of_day") {
    const Duration day = std::chrono::days{1};
    return {ratio(event.time.time_since_epoch() % day, day), 0};
  }
  if (event.nodes.contains(name)) return one_bit_each({std::to_string(event.nodes.at(name))});
  if (!event.has(name)) return {};
  const Channel& channel = schema_.channel(name);
  if (channel.kind == Kind::symbol) return one_bit_each({event.label(name)});
  if (channel.kind == Kind::set) return one_bit_each(event.labels(name));
  if (channel.kind == Kind::bits) {
    return complement_coded({event.bits(name).begin(), event.bits(name).end()});
  }
  Activity values = channel.kind == Kind::number ? Vector{event.number(name)} : event.vector(name);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] /= of(channel.scale, i);
  return complement_coded(values);
}

std::vector<Activity> LiteralArt::code(const Event& event) const {
  std::vector<Activity> input;
  input.reserve(field_.channels.size());
  for (const std::string& name : field_.channels) input.push_back(code(event, name));
  return input;
}

LiteralArt::Norms LiteralArt::norms(std::size_t k, const Activity& x, const Activity& w) const {
  if (x.empty() || w.empty()) return {0, 1, 1};
  if (field_.channels[k] == "time_of_day") {
    const double overlap = 1 - covering_arc(w, x[0])[1];
    return {overlap, 1 - w[1], overlap};
  }
  double overlap = 0;
  double either = 0;
  double input = 0;
  double weights = 0;
  for (std::size_t i = 0; i < std::max(x.size(), w.size()); ++i) {
    overlap += std::min(at(x, i), at(w, i));
    either += std::max(at(x, i), at(w, i));
    input += at(x, i);
    weights += at(w, i);
  }
  const Channel* channel = schema_.find_channel(field_.channels[k]);
  const double whole = channel != nullptr && channel->kind == Kind::set ? either : input;
  return {overlap, weights, whole == 0 ? 1 : overlap / whole};
}

std::vector<double> LiteralArt::choices(const Event& cue) const {
  const auto input = code(cue);
  std::vector<double> choices(nodes_.size());
  for (std::size_t j = 0; j < nodes_.size(); ++j) {
    for (std::size_t k = 0; k < input.size(); ++k) {
      const Norms norm = norms(k, input[k], nodes_[j][k]);
      choices[j] += of(field_.weight, k) * norm.overlap / (of(field_.alpha, k) + norm.weights);
    }
  }
  return choices;
}

bool LiteralArt::matches(std::size_t j, const std::vector<Activity>& input) const {
  for (std::size_t k = 0; k < input.size(); ++k) {
    if (norms(k, input[k], nodes_[j][k]).match < of(field_.vigilance, k)) return false;
  }
  return true;
}

void LiteralArt::update(std::size_t j, const std::vector<Activity>& input) {
  for (std::size_t k = 0; k < input.size(); ++k) {
    const Activity& x = input[k];
    Activity& w = nodes_[j][k];
    const double beta = of(field_.beta, k);
    if (x.empty()) continue;
    if (w.empty()) {
      w = x;
    } else if (field_.channels[k] == "time_of_day") {
      const Activity grown = covering_arc(w, x[0]);
      for (const int i : {0, 1}) w[i] = (1 - beta) * w[i] + beta * grown[i];
      w[0] = std::fmod(w[0] + 1, 1);
    } else {
      for (std::size_t i = 0; i < w.size(); ++i) {
        w[i] = (1 - beta) * w[i] + beta * std::min(at(x, i), w[i]);
      }
    }
  }
}

std::optional<NodeId> LiteralArt::learn(const Event& event) {
  const auto input = code(event);
  if (std::ranges::all_of(input, &Activity::empty)) return std::nullopt;
  std::vector<double> choice = choices(event);
  for (std::size_t resets = 0; resets < nodes_.size(); ++resets) {
    const std::size_t j = std::max_element(choice.begin(), choice.end()) - choice.begin();
    if (matches(j, input)) {
      update(j, input);
      return j;
    }
    choice[j] = -1;
  }
  nodes_.push_back(input);
  return nodes_.size() - 1;
}

}  // namespace stemdb::testing
