// Reconciles the schema that a caller brings with the one that a store has.
#include <algorithm>

#include "engine/schema/schema_rules.h"
#include "engine/values/refusal.h"
#include "query/source/zone.h"

namespace stemdb::engine {

bool holds_alike(const Channel& one, const Channel& other) {
  return one.kind == other.kind && one.dimensions == other.dimensions &&
         one.precision == other.precision && one.metric == other.metric;
}

std::string describe(const Channel& channel) {
  const std::string_view kind = name_of(channel.kind);
  if (!channel.has_dimensions()) return fmt::format("a {} channel", kind);
  if (channel.value_type() == ValueType::bits)
    return fmt::format("{} {}", channel.dimensions, kind);
  return fmt::format("a {}{} of {} {}",
                     channel.metric == Metric::cosine     ? "cosine "
                     : channel.metric == Metric::rotation ? "rotation "
                                                          : "",
                     kind, channel.dimensions,
                     channel.precision == Precision::float32 ? "float32" : "float64");
}

void set_period(Schema& schema, std::string_view name, std::vector<double> period) {
  Channel& channel = schema.channels[&schema.channel(name) - schema.channels.data()];
  if (channel.period == period) return;
  for (const Field& field : schema.fields) {
    if (std::ranges::count(field.channels, name) != 0)
      refuse("the period of '{}' cannot change, since field '{}' learns from it", name, field.name);
  }
  channel.period = std::move(period);
}

Extension extension_of(const storage::Catalog& stored, EventId last_id, const Schema& wanted) {
  Extension extension{stored, {}};
  if (last_id == 0 && stored.schema.is_blank()) {
    query::ZoneRules{wanted.zone}.expect_known();
    extension.catalog.schema = wanted;
    extension.catalog.schema.channels.clear();
    extension.catalog.schema.fields.clear();
  } else if (wanted.zone != stored.schema.zone) {
    refuse("the store's zone is {}, but the schema says {}", stored.schema.zone, wanted.zone);
  }
  for (const Channel& channel : wanted.channels) {
    const Channel* known = stored.schema.find_channel(channel.name);
    if (known == nullptr) {
      extension.catalog.add(channel);
    } else if (describe(*known) != describe(channel)) {
      refuse("the store has '{}' as {}, but the schema has it as {}; 'stemdb alter' converts it",
             channel.name, describe(*known), describe(channel));
    } else {
      Schema& schema = extension.catalog.schema;
      if (known->scale.empty())
        schema.channels[known - stored.schema.channels.data()].scale = channel.scale;
      if (known->period.empty()) set_period(schema, channel.name, channel.period);
      if (known->language.empty()) extension.catalog.set_language(channel.name, channel.language);
    }
  }
  Schema whole = extension.catalog.schema;
  for (const Field& field : wanted.fields) {
    const Field* known = stored.schema.find_field(field.name);
    if (known == nullptr) {
      extension.fields.push_back(field);
      whole.add(field);
    } else if (*known != field) {
      refuse(
          "the store defines field '{}' differently; a field cannot change, so give the new one "
          "another name, or drop the old one with 'stemdb alter'",
          field.name);
    }
  }
  expect_valid(whole);
  return extension;
}

}  // namespace stemdb::engine
