// stemdb info: what a store holds, and what that takes.
#include <fmt/format.h>

#include "io/text/text.h"
#include "tools/cli/query_options.h"
#include "tools/output/cells.h"
#include "tools/output/console.h"

namespace stemdb::tools {
namespace {

std::string kind_of(const std::string& name, const Schema& schema) {
  if (const Channel* channel = schema.find_channel(name))
    return std::string{name_of(channel->kind)};
  return schema.find_field(name) != nullptr ? "field" : "built-in";
}

void print_json(const Info& info, const Schema& schema, const Zone& zone) {
  const auto channel_json = [&](const ChannelInfo& channel) {
    const JsonMembers members{
        {"channel", channel.name},
        {"kind", kind_of(channel.name, schema)},
        {"events", channel.events},
        {"bytes", channel.bytes},
        {"labels", channel.labels},
        {"unindexed", channel.unindexed != 0 ? Datum{channel.unindexed} : Datum{}}};
    return json_with_scale(members, channel.scale, channel.auto_scale).text;
  };
  const JsonMembers members{
      {"events", info.events},
      {"from", info.span ? time_cell(info.span->from, zone, Format::jsonl) : Datum{}},
      {"to", info.span ? time_cell(info.span->to, zone, Format::jsonl) : Datum{}},
      {"zone", schema.zone},
      {"blocks", info.blocks},
      {"file_bytes", info.file_bytes},
      {"format_version", info.format_version},
      {"kernel", info.kernel},
      {"channels", json_array(info.channels, channel_json)}};
  print(json_object(members).text + '\n');
}

void run_info(const Arguments& arguments) {
  const Format format = format_from(arguments);
  const Snapshot store = open_to_read(arguments).snapshot();
  const Info info = store.info();
  const Schema schema = store.schema();
  const Zone zone{schema};
  if (format == Format::jsonl) return print_json(info, schema, zone);
  const bool is_whole = store.scope().empty();
  if (format == Format::table) {
    print(fmt::format("events  {}\n", info.events));
    if (info.span) {
      print(fmt::format("from    {}\nto      {}\n", zone.format(info.span->from),
                        zone.format(info.span->to)));
    }
    print(fmt::format("zone    {}\n", schema.zone));
    if (is_whole) print(fmt::format("blocks  {}\n", info.blocks));
    print(fmt::format("file    {} bytes, format {}\nkernel  {}\n\n", info.file_bytes,
                      info.format_version, info.kernel));
  }
  Printer printer{format, {"channel", "kind", "events", "bytes", "labels", "scale"}};
  for (const ChannelInfo& channel : info.channels) {
    printer.add({channel.name, kind_of(channel.name, schema), channel.events,
                 is_whole ? Datum{channel.bytes} : Datum{},
                 channel.labels > 0 ? Datum{channel.labels} : Datum{},
                 channel.scale.empty()
                     ? Datum{}
                     : Datum{scale_text(channel.name, channel.scale, channel.auto_scale)}});
  }
  printer.finish();
  for (const ChannelInfo& channel : info.channels) {
    if (channel.unindexed == 0) continue;
    notice(fmt::format(
        "the words of {} are not indexed in {}; 'stemdb compact' makes them quick to search",
        channel.name, io::counted(channel.unindexed, "event")));
  }
}

}  // namespace

Command info_command() {
  return {
      .name = "info",
      .summary = "Show counts, the time span, bytes and scale per channel, and the kernel in use",
      .parameters = {store_parameter(), scope_option(), format_option()},
      .examples = {"stemdb info lobby.stem"},
      .run = run_info};
}

}  // namespace stemdb::tools
