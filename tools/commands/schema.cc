// stemdb schema: prints a store's schema, and makes the changes that a schema allows.
#include "stemdb/io.h"
#include "tools/cli/query_options.h"
#include "tools/output/console.h"

namespace stemdb::tools {
namespace {

// Writer::extend keeps the scales that are stated, but here a scale in the file is a request.
void apply_file(const std::string& path, Writer& writer) {
  const Schema wanted = read_schema(path, writer.schema());
  writer.extend(wanted);
  for (const Channel& channel : wanted.channels) {
    if (!channel.scale.empty()) writer.set_scale(channel.name, channel.scale);
    if (!channel.period.empty()) writer.set_period(channel.name, channel.period);
    if (!channel.language.empty()) writer.set_language(channel.name, channel.language);
  }
  writer.set_scale("time", {std::chrono::duration<double>{wanted.time_scale}.count()});
}

void change(const Arguments& arguments) {
  Store store = open_store(arguments);
  Writer writer = store.write();
  for (const auto& pair : arguments.pairs("--add")) {
    as_usage("--add", [&] {
      const Channel channel = channel_of_kind(pair.first, pair.second);
      if (channel.dimensions == 0) {
        throw UsageError("--add: give the number of parts, as in " + pair.second + ":3");
      }
      writer.add_channel(channel);
    });
  }
  for (const auto& pair : arguments.pairs("--period"))
    as_usage("--period", [&] { writer.set_period(pair.first, parse_period(pair.second)); });
  for (const auto& pair : arguments.pairs("--language"))
    as_usage("--language", [&] { writer.set_language(pair.first, pair.second); });
  if (arguments.has("--apply")) apply_file(arguments.text("--apply"), writer);
  for (const auto& pair : arguments.pairs("--scale")) {
    as_usage("--scale", [&] {
      writer.set_scale(pair.first, parse_scale(pair.first, pair.second, writer.schema()));
    });
  }
  writer.commit();
}

void run_schema(const Arguments& arguments) {
  if (arguments.has("--add") || arguments.has("--scale") || arguments.has("--period") ||
      arguments.has("--language") || arguments.has("--apply")) {
    change(arguments);
  }
  print(format_schema(open_to_read(arguments).schema()));
}

}  // namespace

Command schema_command() {
  return {
      .name = "schema",
      .summary = "Print the schema as TOML, change a channel's settings, or add a channel or field",
      .parameters =
          {store_parameter(),
           repeated_option("--scale", "CH=X", "Change a scale for good; CH=auto frees it"),
           repeated_option("--period", "CH=X",
                           "Make a channel an angle: 360, degrees, radians or none"),
           repeated_option("--language", "CH=NAME",
                           "The language of a text channel: english, german, none and so on"),
           repeated_option(
               "--add", "CH=KIND",
               "Add a channel of a kind that import's --kind takes, such as symbol or vector:3"),
           option("--apply", "FILE",
                  "Add a TOML schema's channels and fields, and take its settings"),
           timeout_option()},
      .examples = {"stemdb schema lobby.stem > lobby.toml",
                   "stemdb schema lobby.stem --scale position=100 --scale time=1h",
                   "stemdb schema lobby.stem --add velocity=vector:2"},
      .run = run_schema};
}

}  // namespace stemdb::tools
