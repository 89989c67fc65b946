// Counts what a table holds.
#include "engine/read/answers.h"
#include "query/plan/scale.h"
#include "query/select/row_cursor.h"
#include "storage/columns/text.h"
#include "storage/table/table_reader.h"

namespace stemdb::engine {
namespace {

// The places of the built-in channels in an Info. The stored ones follow.
enum InfoPlace : std::size_t { id_place, time_place, end_place, first_stored_place };

void count(const storage::BlockColumn& column, const storage::Language* language,
           ChannelInfo& info) {
  const std::size_t events = column.presence().rank(column.rows());
  info.events += events;
  info.bytes += column.stored_bytes();
  if (events != 0 && language != nullptr && !storage::WordColumn::is_indexed(column, *language))
    info.unindexed += events;
}

storage::Extent count_whole(const query::Source& source, std::span<const std::size_t> columns,
                            Info& info) {
  const auto stored = std::span{info.channels}.subspan(first_stored_place);
  for (std::size_t i = 0; i < source.catalog.channel_columns.size(); ++i)
    stored[i].labels = source.dictionary(columns[i]).size();
  storage::for_each_block(source.records, source.table, [&](const storage::Block& block) {
    ++info.blocks;
    info.channels[id_place].bytes += block.id_bytes();
    info.channels[time_place].bytes += block.time_bytes();
    count(block.durations(), nullptr, info.channels[end_place]);
    for (std::size_t i = 0; i < columns.size(); ++i)
      count(block.column(columns[i]), source.catalog.layout[columns[i]].language, stored[i]);
  });
  return source.table.extent();
}

storage::Extent count_scope(const query::Source& source, std::span<const std::size_t> columns,
                            Info& info) {
  storage::Extent extent;
  query::scan_rows(source, {}, [&](const storage::Rows& rows) {
    extent.include(rows.extent(rows.all()));
    info.channels[end_place].events += rows.size() - std::ranges::count(rows.ends, storage::no_end);
    for (std::size_t i = 0; i < columns.size(); ++i)
      info.channels[first_stored_place + i].events +=
          rows.columns[columns[i]].count_present(rows.all());
  });
  return extent;
}

}  // namespace

Info info_of(const View& view) {
  const query::Source& source = view.source();
  const storage::Catalog& catalog = source.catalog;
  Info info{.format_version = view.records().seal().version,
            .file_bytes = view.records().file_bytes(),
            .channels = {{"_id"}, {"time"}, {"end"}},
            .kernel = source.settings.kernels->name};
  for (const Channel& channel : catalog.schema.channels) info.channels.push_back({channel.name});
  for (const Field& field : catalog.schema.fields) info.channels.push_back({field.name});
  for (ChannelInfo& channel : info.channels) {
    query::Scale scale = query::scale_of(source, channel.name);
    channel.scale = std::move(scale.parts);
    channel.auto_scale = scale.automatic;
  }

  std::vector<std::size_t> columns = catalog.channel_columns;
  columns.insert(columns.end(), catalog.field_columns.begin(), catalog.field_columns.end());
  const storage::Extent extent =
      (view.scope().is_whole() ? count_whole : count_scope)(source, columns, info);
  info.events = info.channels[id_place].events = info.channels[time_place].events = extent.rows;
  if (extent.rows != 0)
    info.span = {storage::time_at(extent.min_time), storage::time_at(extent.max_end)};
  return info;
}

}  // namespace stemdb::engine
