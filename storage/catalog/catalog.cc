#include "storage/catalog/catalog.h"

#include <algorithm>

#include "records_generated.h"
#include "storage/records/flat.h"

namespace stemdb::storage {
namespace {

ColumnType type_of(const Channel& channel) {
  const bool cosine = channel.metric == Metric::cosine;
  switch (channel.value_type()) {
    case ValueType::label:
    case ValueType::labels:
      return {Shape::labels};
    case ValueType::number:
    case ValueType::vector:
      return {cosine || channel.dimensions > max_narrow_dimensions ? Shape::wide : Shape::numbers,
              channel.dimensions, cosine};
    case ValueType::bits:
      return {Shape::bits, channel.dimensions};
    case ValueType::text:
      return {.shape = Shape::text, .language = find_language(channel.language)};
    case ValueType::place:
      break;
  }
  return {Shape::geo, 2};
}

}  // namespace

void Catalog::add(const Channel& channel) {
  schema.channels.push_back(channel);
  channel_columns.push_back(layout.size());
  serials.push_back(layout.size() + dropped_columns);
  layout.push_back(type_of(channel));
}

void Catalog::set_language(std::string_view name, std::string language) {
  Channel& channel = schema.channels[&schema.channel(name) - schema.channels.data()];
  channel.language = std::move(language);
  layout[column_of(channel)] = type_of(channel);
}

void Catalog::add(const Field& field) {
  schema.fields.push_back(field);
  field_columns.push_back(layout.size());
  layout.push_back({Shape::labels});
}

std::optional<std::size_t> Catalog::column_of(std::string_view name) const {
  if (const Channel* channel = schema.find_channel(name)) return column_of(*channel);
  if (const Field* field = schema.find_field(name)) return column_of(*field);
  return std::nullopt;
}

const Channel* Catalog::with_serial(std::size_t serial) const {
  const auto found = std::ranges::find(serials, serial);
  return found == serials.end() ? nullptr : &schema.channels[found - serials.begin()];
}

std::vector<std::string> Catalog::column_names() const {
  std::vector<std::string> names(layout.size());
  const auto name = [&](const auto& parts, const std::vector<std::size_t>& columns) {
    for (std::size_t i = 0; i < parts.size(); ++i) names[columns[i]] = parts[i].name;
  };
  name(schema.channels, channel_columns);
  name(schema.fields, field_columns);
  return names;
}

Bytes encode_catalog(const Catalog& catalog) {
  const Schema& schema = catalog.schema;
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<fb::Channel>> channels;
  for (const Channel& channel : schema.channels) {
    channels.push_back(fb::CreateChannel(
        builder, builder.CreateString(channel.name), catalog.channel_columns[channels.size()],
        static_cast<std::uint8_t>(channel.kind), channel.dimensions,
        channel.precision == Precision::float32, channel.metric == Metric::cosine,
        builder.CreateVector(channel.scale), builder.CreateVectorOfStrings(channel.columns),
        builder.CreateString(channel.separator), channel.metric == Metric::rotation,
        channel.period.empty() ? 0 : builder.CreateVector(channel.period),
        channel.language.empty() ? 0 : builder.CreateString(channel.language),
        catalog.serial_of(channel) - catalog.column_of(channel)));
  }
  std::vector<flatbuffers::Offset<fb::Field>> fields;
  for (const Field& field : schema.fields) {
    fields.push_back(fb::CreateField(
        builder, builder.CreateString(field.name), catalog.field_columns[fields.size()],
        builder.CreateVectorOfStrings(field.channels), builder.CreateVector(field.vigilance),
        builder.CreateVector(field.weight), builder.CreateVector(field.alpha),
        builder.CreateVector(field.beta), field.size));
  }
  return copy_of(finish(
      builder,
      fb::CreateCatalog(builder, builder.CreateString(schema.zone), schema.time_scale.count(),
                        builder.CreateVectorOfStrings(schema.time_columns),
                        builder.CreateVectorOfStrings(schema.end_columns),
                        builder.CreateVector(channels), builder.CreateVector(fields),
                        catalog.dropped_columns, catalog.alterations)));
}

Catalog decode_catalog(const Record& record) {
  const auto& stored = head_of<fb::Catalog>(record);
  Catalog catalog;
  catalog.schema.zone = stored.zone()->str();
  catalog.schema.time_scale = Duration{stored.time_scale()};
  catalog.schema.time_columns = copy_of(stored.time_columns());
  catalog.schema.end_columns = copy_of(stored.end_columns());

  // Replays the additions in their order.
  auto channel = stored.channels()->begin();
  auto field = stored.fields()->begin();
  while (channel != stored.channels()->end() || field != stored.fields()->end()) {
    if (channel != stored.channels()->end() && channel->column() == catalog.layout.size()) {
      expect(channel->kind() < kind_names().size(), "a channel is of an unknown kind");
      catalog.add(Channel{
          channel->name()->str(), static_cast<Kind>(channel->kind()), channel->dimensions(),
          channel->single_precision() ? Precision::float32 : Precision::float64,
          channel->cosine()     ? Metric::cosine
          : channel->rotation() ? Metric::rotation
                                : Metric::distance,
          copy_of(channel->scale()), copy_of(channel->file_columns()), channel->separator()->str(),
          copy_of(channel->period()), flatbuffers::GetString(channel->language())});
      catalog.serials.back() += channel->moved();
      ++channel;
    } else {
      expect(field != stored.fields()->end() && field->column() == catalog.layout.size(),
             "its schema is malformed");
      catalog.add(Field{field->name()->str(), copy_of(field->channels()),
                        copy_of(field->vigilance()), copy_of(field->weight()),
                        copy_of(field->alpha()), copy_of(field->beta()), field->size()});
      ++field;
    }
  }
  catalog.dropped_columns = stored.dropped();
  catalog.alterations = stored.alterations();
  return catalog;
}

}  // namespace stemdb::storage
