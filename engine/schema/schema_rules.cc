#include "engine/schema/schema_rules.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "engine/values/refusal.h"
#include "query/kinds/kind.h"
#include "query/plan/scale.h"
#include "stemdb/limits.h"

namespace stemdb {
namespace {

using engine::refuse;

bool has_control(std::string_view text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool c1 = i > 0 && text[i - 1] == '\xC2' && byte < 0xA0;
    if (byte < 0x20 || byte == 0x7F || c1) return true;
  }
  return false;
}

void expect_name(const std::string& name, std::set<std::string_view>& taken) {
  engine::expect_text(name, limits::name_bytes, "the name of channel or field",
                      std::to_string(taken.size() + 1));
  if (name.empty()) refuse("a channel or field has no name");
  if (has_control(name))
    refuse("the name of channel or field {} has a control character", taken.size() + 1);
  if (name.front() == '_' || name.back() == '!' || name.find('=') != std::string::npos) {
    refuse("'{}' cannot be a name, which must not start with _, end with ! or hold =", name);
  }
  if (query::is_built_in(name) || name == "end") refuse("the name '{}' is reserved", name);
  if (!taken.insert(name).second) refuse("the name '{}' is used twice", name);
}

void expect_period(const Channel& channel) {
  if (!channel.has_scale() || channel.value_type() == ValueType::place)
    refuse("'{}' cannot have a period, which is for numbers and plain vectors", channel.name);
  if (channel.period.size() != 1 && channel.period.size() != channel.dimensions) {
    refuse("the period of '{}' has {} values, but takes one, or one for each part", channel.name,
           channel.period.size());
  }
  for (const double period : channel.period) {
    if (period != 0 && !(period >= 1e-30 && period <= 1e30))
      refuse("the period of '{}' must be from 1e-30 to 1e30, or 0 for none, not {}", channel.name,
             period);
  }
}

void expect_language(const Channel& channel) {
  if (channel.value_type() != ValueType::text)
    refuse("'{}' is a {}; only text has a language", channel.name, name_of(channel.kind));
  if (storage::find_language(channel.language) != nullptr) return;
  query::refuse_text(
      channel.language,
      fmt::format("is no language for '{}'; there are {}. Chinese and Japanese work with any",
                  channel.name, fmt::join(storage::language_names(), ", ")));
}

void expect_channel(const Schema& schema, const Channel& channel) {
  if (channel.has_dimensions()) {
    if (channel.dimensions < 1 || channel.dimensions > limits::dimensions) {
      refuse("'{}' has {} dimensions, but may have from 1 to {}", channel.name, channel.dimensions,
             limits::dimensions);
    }
  } else if (channel.dimensions != 1) {
    refuse("'{}' is a {}, which has no dimensions", channel.name, name_of(channel.kind));
  }
  if (channel.value_type() != ValueType::vector &&
      (channel.precision != Precision::float64 || channel.metric != Metric::distance)) {
    refuse("'{}' is a {}; only a vector has a precision or a metric", channel.name,
           name_of(channel.kind));
  }
  if (channel.metric == Metric::rotation && channel.dimensions != 4)
    refuse("'{}' is a rotation, which has 4 parts, not {}", channel.name, channel.dimensions);
  if (!channel.period.empty()) expect_period(channel);
  if (!channel.language.empty()) expect_language(channel);
  if (!channel.scale.empty()) query::expect_scale(schema, channel.name, channel.scale);
}

template <class Allowed>
void expect_parameter(const Field& field, const std::vector<double>& values, std::string_view what,
                      std::string_view range, Allowed allowed) {
  if (values.size() != 1 && values.size() != field.channels.size()) {
    refuse("field '{}' has {} values of {}, but takes one, or one for each of its {} channels",
           field.name, values.size(), what, field.channels.size());
  }
  for (const double value : values) {
    if (!std::isfinite(value) || !allowed(value)) {
      refuse("the {} of field '{}' must be {}, not {}", what, field.name, range, value);
    }
  }
}

void expect_field(const Schema& schema, const Field& field) {
  if (field.name == "mems")
    refuse("a field cannot be named 'mems', which stands for the episodes' mems");
  if (field.channels.empty()) refuse("field '{}' has no channels", field.name);
  std::set<std::string_view> inputs;
  bool has_place = false;
  for (const std::string& name : field.channels) {
    if (!inputs.insert(name).second) refuse("field '{}' names '{}' twice", field.name, name);
    if (const Field* other = schema.find_field(name)) {
      if (other >= &field)
        refuse("field '{}' takes '{}', which must come before it", field.name, name);
    } else if (!query::is_timed(name)) {
      const Channel& channel = schema.channel(name);
      const query::KindRules& kind = query::rules_of(channel);
      has_place = has_place || channel.value_type() == ValueType::place;
      if (channel.metric == Metric::rotation)
        refuse("field '{}' cannot learn from '{}', a rotation", field.name, name);
      if (!kind.learnable)
        refuse("field '{}' cannot learn from '{}', a {} channel", field.name, name, kind.name);
    }
  }
  if (field.size != 0 && field.vigilance == std::vector{0.0})
    refuse("field '{}' has a size, but a vigilance of 0 keeps no event out of a node", field.name);
  if (field.size != 0 && !has_place)
    refuse("field '{}' has a size, which is for geo channels, but takes none", field.name);
  expect_parameter(field, {field.size}, "size", "from 0.001 to 1e8 metres",
                   [](double v) { return v == 0 || (v >= 1e-3 && v <= 1e8); });
  expect_parameter(field, field.vigilance, "vigilance", "from 0 to 1",
                   [](double v) { return v >= 0 && v <= 1; });
  expect_parameter(field, field.weight, "weight", "0 or more", [](double v) { return v >= 0; });
  expect_parameter(field, field.alpha, "alpha", "above 0", [](double v) { return v > 0; });
  expect_parameter(field, field.beta, "beta", "from 0 to 1",
                   [](double v) { return v >= 0 && v <= 1; });
}

}  // namespace

void engine::expect_valid(const Schema& schema) {
  const std::size_t count = schema.channels.size() + schema.fields.size();
  if (count > limits::channels) {
    refuse("the schema has {} channels and fields; the limit is {}", count, limits::channels);
  }
  if (schema.time_scale.count() <= 0) refuse("the scale of 'time' must be at least a microsecond");
  std::set<std::string_view> taken;
  for (const Channel& one : schema.channels) expect_name(one.name, taken);
  for (const Field& field : schema.fields) expect_name(field.name, taken);
  for (const Channel& one : schema.channels) expect_channel(schema, one);
  for (const Field& field : schema.fields) expect_field(schema, field);
}

void engine::require_scales(const Schema& schema, const Field& field) {
  for (const std::string& name : field.channels) {
    const Channel* channel = schema.find_channel(name);
    if (channel != nullptr && channel->has_auto_scale()) {
      refuse(
          "field '{}' needs a scale for channel '{}', which decides how large its nodes grow; give "
          "the channel one, such as the range of its values, or add the field once "
          "events have values of it that differ",
          field.name, name);
    }
  }
}

void Schema::validate() const {
  query::ZoneRules{zone}.expect_known();
  engine::expect_valid(*this);
}

}  // namespace stemdb
