#include "engine/fleet/agreement.h"

#include <fmt/format.h>

#include "engine/schema/schema_rules.h"
#include "engine/values/refusal.h"
#include "query/source/zone.h"
#include "stemdb/limits.h"

namespace stemdb::engine {
namespace {

std::string_view language_in_force(const Channel& channel) {
  return channel.language.empty() ? std::string_view{"english"} : channel.language;
}

bool are_stored_alike(const Channel& a, const Channel& b) {
  return holds_alike(a, b) && language_in_force(a) == language_in_force(b);
}

/// One value stands for the same in every part.
bool are_same_by_part(std::span<const double> a, std::span<const double> b) {
  if (a.empty() || b.empty()) return a.size() == b.size();
  for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
    if (a[i % a.size()] != b[i % b.size()]) return false;
  }
  return true;
}

std::string definition_of(const Channel& channel) {
  if (channel.value_type() == ValueType::text)
    return fmt::format("text in {}", language_in_force(channel));
  if (channel.period.empty()) return describe(channel);
  return fmt::format("{} with a period of {}", describe(channel), fmt::join(channel.period, ","));
}

}  // namespace

Agreement::Agreement(const std::optional<std::string>& zone) : is_zone_given_(zone.has_value()) {
  if (!zone) return;
  query::ZoneRules{*zone}.expect_known();
  schema_.zone = *zone;
}

void Agreement::add(const std::string& store, const Schema& own) {
  if (own.is_blank()) return;  // It has yet to be given a zone.
  add_zone(store, own.zone);
  if (own.time_scale != Schema{}.time_scale &&
      states_first(store, "time", own.time_scale != schema_.time_scale))
    schema_.time_scale = own.time_scale;
  for (const Channel& channel : own.channels) add_channel(store, channel);
  for (const Field& field : own.fields) {
    if (!defined_by_.contains(field.name) && schema_.find_field(field.name) == nullptr)
      schema_.add(field);
  }
  if (schema_.channels.size() + schema_.fields.size() > limits::channels)
    refuse("with {}, the stores have more than {} channels and fields", store, limits::channels);
}

void Agreement::add_zone(const std::string& store, const std::string& zone) {
  if (!is_zone_given_ && !first_store_) {
    first_store_ = store;
    schema_.zone = zone;
  }
  if ((zone == simulated_zone) != (schema_.zone == simulated_zone)) {
    refuse("simulated time and dates cannot be compared: the zone of {} is {}, and the fleet's {}",
           store, zone, schema_.zone);
  }
  if (first_store_ && zone != schema_.zone) {
    refuse("the zone of {} is {}, and that of {} is {}; give the fleet's with --zone",
           *first_store_, schema_.zone, store, zone);
  }
}

void Agreement::add_channel(const std::string& store, const Channel& own) {
  const auto [definer, is_new] = defined_by_.try_emplace(own.name, store);
  if (is_new) {
    std::erase_if(schema_.fields, [&](const Field& field) { return field.name == own.name; });
    schema_.add(own);
  }
  Channel& known = *std::ranges::find(schema_.channels, own.name, &Channel::name);
  if (known.period.empty() && !own.period.empty() && are_stored_alike(known, own)) {
    known.period = own.period;
    definer->second = store;
  }
  if (!are_stored_alike(known, own) ||
      !(own.period.empty() || are_same_by_part(known.period, own.period))) {
    disputes_.try_emplace(
        own.name, fmt::format("'{}' is {} in {}, but {} in {}", own.name, definition_of(known),
                              definer->second, definition_of(own), store));
  } else if (!own.scale.empty() &&
             states_first(store, own.name, !are_same_by_part(known.scale, own.scale))) {
    known.scale = own.scale;
  }
}

bool Agreement::states_first(const std::string& store, const std::string& channel, bool differs) {
  const auto [scaler, is_first] = scaled_by_.try_emplace(channel, store);
  if (!is_first && differs) {
    scale_disputes_.try_emplace(channel, fmt::format("{} and {} state different scales for '{}'",
                                                     scaler->second, store, channel));
  }
  return is_first;
}

storage::Catalog Agreement::catalog_for(const storage::Catalog& own) const {
  storage::Catalog catalog{.schema = {.zone = schema_.zone, .time_scale = schema_.time_scale},
                           .layout = own.layout};
  const auto move_last = [&](std::vector<std::size_t>& columns, std::size_t column) {
    columns.back() = column;
    catalog.layout.pop_back();
  };
  for (const Channel& channel : schema_.channels) {
    catalog.add(channel);
    const Channel* stored = own.schema.find_channel(channel.name);
    if (stored != nullptr && are_stored_alike(*stored, channel))
      move_last(catalog.channel_columns, own.column_of(*stored));
  }
  for (const Field& field : schema_.fields) {
    catalog.add(field);
    if (const Field* stored = own.schema.find_field(field.name))
      move_last(catalog.field_columns, own.column_of(*stored));
  }
  return catalog;
}

void Agreement::expect_defined(const std::string& channel, std::string_view way_round) const {
  if (const auto dispute = disputes_.find(channel); dispute != disputes_.end())
    refuse("{}; make them alike with 'stemdb alter' or 'stemdb schema'{}", dispute->second,
           way_round);
}

void Agreement::expect_scale(const std::string& channel) const {
  if (const auto dispute = scale_disputes_.find(channel); dispute != scale_disputes_.end())
    refuse("{}; give the cue one with --scale", dispute->second);
}

}  // namespace stemdb::engine
