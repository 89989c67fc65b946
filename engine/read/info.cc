// Counts what a table holds.
#include "engine/read/answers.h"
#include "query/plan/scale.h"
#include "storage/table/table_reader.h"

namespace stemdb::engine {
namespace {

void count(const storage::BlockColumn& column, ChannelInfo& info) {
  info.events += column.presence().rank(column.rows());
  info.bytes += column.stored_bytes();
}

}  // namespace

Info info_of(const View& view) {
  const query::Source& source = view.source();
  const storage::Catalog& catalog = source.catalog;
  const storage::Extent extent = source.table.extent();
  Info info{.format_version = view.records().seal().version,
            .events = extent.rows,
            .file_bytes = view.records().file_bytes(),
            .channels = {{"_id", extent.rows}, {"time", extent.rows}, {"end"}},
            .kernel = source.settings.kernels->name};
  if (extent.rows != 0)
    info.span = {storage::time_at(extent.min_time), storage::time_at(extent.max_end)};

  const std::size_t built_in = info.channels.size();
  std::vector<std::size_t> columns = catalog.channel_columns;
  columns.insert(columns.end(), catalog.field_columns.begin(), catalog.field_columns.end());
  for (const Channel& channel : catalog.schema.channels) {
    info.channels.push_back(
        {.name = channel.name,
         .labels = source.dictionary(columns[info.channels.size() - built_in]).size()});
  }
  for (const Field& field : catalog.schema.fields) info.channels.push_back({field.name});

  for (ChannelInfo& channel : info.channels) {
    query::Scale scale = query::scale_of(source, channel.name);
    channel.scale = std::move(scale.parts);
    channel.auto_scale = scale.automatic;
  }

  storage::for_each_block(source.records, source.table, [&](const storage::Block& block) {
    ++info.blocks;
    info.channels[0].bytes += block.id_bytes();
    info.channels[1].bytes += block.time_bytes();
    count(block.durations(), info.channels[2]);
    for (std::size_t i = 0; i < columns.size(); ++i)
      count(block.column(columns[i]), info.channels[built_in + i]);
  });
  return info;
}

}  // namespace stemdb::engine
