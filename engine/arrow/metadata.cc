#include "engine/arrow/metadata.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "engine/values/refusal.h"
#include "stemdb/limits.h"
#include "stemdb/syntax.h"

namespace stemdb::engine::arrow {
namespace {

constexpr std::array<std::string_view, 2> precisions{"float64", "float32"};
constexpr std::array<std::string_view, 3> metrics{"distance", "cosine", "rotation"};

std::string key_of(std::string_view setting) { return "stemdb." + std::string{setting}; }

/// Empty if it is not stated.
std::string stated(const Metadata& metadata, std::string_view setting) {
  const auto found = metadata.find(key_of(setting));
  return found == metadata.end() ? "" : found->second;
}

template <class Enum>
Enum stated_choice(const Metadata& metadata, std::string_view setting,
                   std::span<const std::string_view> names) {
  const std::string name = stated(metadata, setting);
  if (name.empty()) return {};
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) query::refuse_text(name, "is no " + key_of(setting));
  return static_cast<Enum>(found - names.begin());
}

std::vector<double> stated_numbers(const Metadata& metadata, std::string_view setting) {
  const std::string text = stated(metadata, setting);
  std::vector<double> numbers;
  for (std::size_t from = 0, to = 0; from < text.size(); from = to + 1) {
    to = std::min(text.find(',', from), text.size());
    const auto number = parse_number(std::string_view{text}.substr(from, to - from));
    if (!number) query::refuse_text(text, "is no " + key_of(setting));
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace

std::string encode(const Metadata& metadata) {
  std::string out;
  const auto add_size = [&](std::int32_t size) {
    out.append(reinterpret_cast<const char*>(&size), sizeof size);
  };
  add_size(metadata.size());
  for (const auto& [key, value] : metadata) {
    add_size(key.size());
    out += key;
    add_size(value.size());
    out += value;
  }
  return out;
}

Metadata decode_metadata(const char* encoded) {
  const auto take_size = [&] {
    std::uint32_t size = 0;
    std::memcpy(&size, encoded, sizeof size);
    encoded += sizeof size;
    return size;
  };
  const auto take_text = [&] {
    const std::size_t size = take_size();
    encoded += size;
    return std::string{encoded - size, size};
  };
  Metadata metadata;
  for (std::size_t left = encoded != nullptr ? take_size() : 0; left != 0; --left) {
    std::string& value = metadata[take_text()];
    value = take_text();
  }
  return metadata;
}

Metadata channel_metadata(const Channel& channel) {
  Metadata metadata;
  const auto state = [&](std::string_view setting, const auto& value) {
    if (std::string text = fmt::format("{}", value); !text.empty())
      metadata[key_of(setting)] = std::move(text);
  };
  state("kind", name_of(channel.kind));
  if (channel.has_dimensions()) state("dimensions", channel.dimensions);
  if (channel.value_type() == ValueType::vector) {
    state("precision", precisions.at(static_cast<std::size_t>(channel.precision)));
    state("metric", metrics.at(static_cast<std::size_t>(channel.metric)));
  }
  state("scale", fmt::to_string(fmt::join(channel.scale, ",")));
  state("period", fmt::to_string(fmt::join(channel.period, ",")));
  state("language", channel.language);
  return metadata;
}

std::optional<Channel> stated_channel(const std::string& name, const Metadata& metadata) {
  if (stated(metadata, "kind").empty()) return std::nullopt;
  Channel channel{.name = name,
                  .kind = stated_choice<Kind>(metadata, "kind", kind_names()),
                  .precision = stated_choice<Precision>(metadata, "precision", precisions),
                  .metric = stated_choice<Metric>(metadata, "metric", metrics),
                  .scale = stated_numbers(metadata, "scale"),
                  .period = stated_numbers(metadata, "period"),
                  .language = stated(metadata, "language")};
  for (const double count : stated_numbers(metadata, "dimensions")) {
    if (count < 1 || count > limits::dimensions) refuse("{} is no {}", count, key_of("dimensions"));
    channel.dimensions = static_cast<std::size_t>(count);
  }
  return channel;
}

Metadata field_metadata() { return {{key_of("kind"), "field"}}; }
bool states_field(const Metadata& metadata) { return stated(metadata, "kind") == "field"; }

Metadata time_metadata(const Schema& schema) {
  return {{key_of("zone"), schema.zone}, {key_of("scale"), format_duration(schema.time_scale)}};
}

void take_stated_time(const Metadata& metadata, Schema& schema) {
  if (const std::string zone = stated(metadata, "zone"); !zone.empty()) schema.zone = zone;
  if (const std::string scale = stated(metadata, "scale"); !scale.empty())
    schema.time_scale = parse_duration(scale);
}

}  // namespace stemdb::engine::arrow
