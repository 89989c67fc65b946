#include "engine/upkeep/alter/alteration_plan.h"

#include <fmt/format.h>

#include "engine/schema/schema_rules.h"
#include "engine/upkeep/alter/conversion.h"
#include "engine/upkeep/alter/survey.h"
#include "engine/values/refusal.h"

namespace stemdb::engine::upkeep {
namespace {

// Fills what `wanted` leaves empty with those settings of `old` that mean the same for it.
Channel with_settings_of(const Channel& old, Channel wanted) {
  const auto inherit = [&](auto member) {
    if ((wanted.*member).empty()) wanted.*member = old.*member;
  };
  const auto is_plain = [](const Channel& channel) {
    return channel.has_scale() && channel.value_type() != ValueType::place;
  };
  const bool same_parts = old.numbers_per_value() == wanted.numbers_per_value();
  if (holds_alike(old, wanted) || (same_parts && is_plain(old) && is_plain(wanted))) {
    inherit(&Channel::scale);
    inherit(&Channel::period);
    inherit(&Channel::language);
  }
  if (holds_alike(old, wanted) || (same_parts && old.numbers_per_value() != 0))
    inherit(&Channel::separator);
  if (wanted.kind == Kind::set && old.kind != Kind::set && wanted.separator.empty())
    wanted.separator = "|";  // Its labels were joined, so those of later files will be.
  if (same_parts || old.columns.size() == 1) inherit(&Channel::columns);
  return wanted;
}

}  // namespace

AlterationPlan::AlterationPlan(std::shared_ptr<const View> commit, const Alteration& alteration)
    : view(std::move(commit)), request(alteration) {
  if (!view->scope().is_whole()) refuse("the schema is everyone's, so a scope cannot alter it");
  if (!request.missing.empty() && request.kind.empty())
    refuse("--missing applies to the channels that --kind names, and it names none");
  check_names();
  build_catalog();
  check_fields();
  expect_valid(catalog.schema);
}

std::string AlterationPlan::new_name(const std::string& name) const {
  const auto found = report.renamed.find(name);
  return found == report.renamed.end() ? name : found->second;
}

void AlterationPlan::check_names() {
  const storage::Catalog& before = view->catalog();
  const auto expect_known = [&](const std::string& name) {
    if (before.column_of(name)) return;
    for (const auto& [from, to] : request.rename) {
      if (to == name && before.column_of(from))
        refuse("'{}' is only the new name of '{}'; name that one", name, from);
    }
    static_cast<void>(before.schema.channel(name));
  };
  const auto expect_kept = [&](const std::string& name) {
    expect_known(name);
    if (report.dropped.contains(name)) refuse("'{}' cannot be both dropped and changed", name);
  };
  for (const std::string& name : request.drop) {
    expect_known(name);
    report.dropped[name] = 0;
  }
  for (const auto& [from, to] : request.rename) {
    expect_kept(from);
    if (from != to) report.renamed[from] = to;
  }
  for (const auto& [from, to] : report.renamed) {
    if (before.column_of(to) && !report.dropped.contains(to) && !report.renamed.contains(to))
      refuse("'{}' cannot become '{}', unless that one is renamed or dropped too", from, to);
  }
  for (const Channel& wanted : request.kind) {
    expect_kept(wanted.name);
    static_cast<void>(before.schema.channel(wanted.name));
    if (std::ranges::count(request.kind, wanted.name, &Channel::name) > 1)
      refuse("'{}' is given two kinds", wanted.name);
  }
}

Channel AlterationPlan::altered(const Channel& old) {
  Channel channel = old;
  if (const auto wanted = std::ranges::find(request.kind, old.name, &Channel::name);
      wanted != request.kind.end()) {
    channel = *wanted;
    if (channel.has_dimensions() && channel.dimensions == 0) {
      channel.dimensions = usual_dimensions(view->source(), old, channel, request.missing);
      if (channel.dimensions == 0)
        refuse("no value of '{}' reads as numbers, so add :N to the kind for its N parts",
               old.name);
    }
    channel = with_settings_of(old, std::move(channel));
    if (channel != old || !request.missing.empty()) converted.insert(old.name);
  }
  channel.name = new_name(old.name);
  if (channel.name == old.name) return channel;
  // Files go on calling it what they did.
  if (channel.columns.empty()) channel.columns = {old.name};
  if (channel.columns == std::vector{channel.name}) channel.columns.clear();
  return channel;
}

void AlterationPlan::build_catalog() {
  const storage::Catalog& before = view->catalog();
  catalog.schema = before.schema;
  catalog.schema.channels.clear();
  catalog.schema.fields.clear();
  for (const std::string& name : before.column_names()) {
    if (report.dropped.contains(name)) continue;
    if (const Channel* channel = before.schema.find_channel(name)) {
      catalog.add(altered(*channel));
      catalog.serials.back() = before.serial_of(*channel);
      continue;
    }
    const Field& old = *before.schema.find_field(name);
    Field field = old;
    field.name = new_name(name);
    for (std::string& input : field.channels) input = new_name(input);
    if (field.channels != old.channels) report.fields.push_back(field.name);
    catalog.add(field);
  }
  catalog.dropped_columns = before.dropped_columns + report.dropped.size();
  catalog.alterations = before.alterations + 1;
}

// A field takes only earlier ones, so one pass finds all that must go.
void AlterationPlan::check_fields() {
  std::vector<std::string> going;
  std::string cause;
  for (const Field& field : view->schema().fields) {
    const auto input = std::ranges::find_if(field.channels, [&](const std::string& name) {
      return upsets(name) || std::ranges::count(going, name) != 0;
    });
    if (input == field.channels.end() || report.dropped.contains(field.name)) continue;
    if (going.empty()) cause = *input;
    going.push_back(field.name);
  }
  if (going.empty()) return;
  refuse("field '{}' learns from '{}'; add --drop {}. A field that is added again learns afresh",
         going[0], cause, fmt::join(going, " --drop "));
}

std::map<std::size_t, std::size_t> AlterationPlan::kept_columns() const {
  std::map<std::size_t, std::size_t> kept;
  const std::vector<std::string> names = view->catalog().column_names();
  for (std::size_t column = 0, next = 0; column < names.size(); ++column) {
    if (!upsets(names[column])) kept[column] = next;
    if (!report.dropped.contains(names[column])) ++next;
  }
  return kept;
}

void AlterationPlan::count_values() {
  const query::Source& source = view->source();
  const std::vector<std::string> names = source.catalog.column_names();
  for (std::size_t column = 0; column < names.size(); ++column) {
    const std::string& name = names[column];
    if (converted.contains(name)) {
      report.conversions.push_back(survey(source, source.catalog.schema.channel(name),
                                          catalog.schema.channel(new_name(name)), request.missing));
    } else if (report.dropped.contains(name)) {
      storage::for_each_block(source.records, source.table, [&](const storage::Block& block) {
        report.dropped[name] += block.column(column).presence().rank(block.size());
      });
    }
  }
}

}  // namespace stemdb::engine::upkeep
