#include "tools/import/importer.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <utility>

#include "tools/cli/console.h"
#include "tools/formats/schema_toml.h"
#include "tools/formats/text.h"
#include "tools/import/column_names.h"
#include "tools/import/destination.h"
#include "tools/import/file_loader.h"
#include "tools/import/history.h"

namespace stemdb::tools {
namespace {

constexpr const char* input_zone_property = "import-zone";

// One reading of the files, with the evidence at hand.
class Attempt {
 public:
  // `listed` counts the skipped rows that earlier attempts have reported.
  Attempt(const ImportOptions& options, Evidence evidence, std::uint64_t& listed)
      : options_(options),
        evidence_(std::move(evidence)),
        listed_(listed),
        destination_(options),
        history_(destination_.properties()) {}

  Imported run() {
    start_schema();
    for (std::size_t file = 0; file < options_.files.size(); ++file) load(file);
    check_named_columns();
    if (result_.events == 0 && result_.skipped > 0) throw std::runtime_error("every row is bad");
    validate_schema();
    auto properties = history_.additions();
    if (!options_.input_zone.empty()) properties[input_zone_property] = options_.input_zone;
    result_.new_nodes = destination_.commit(state_.schema, properties);
    for (const std::string& name : state_.stated) {
      if (!state_.channels_read.contains(name)) notice("no column holds the channel " + name);
    }
    for (const std::string& remark : remarks_) notice(remark);
    result_.schema = state_.schema;
    return result_;
  }

 private:
  void start_schema() {
    const auto stored = destination_.schema();
    Schema& schema = state_.schema;
    schema = stored.value_or(Schema{});
    if (!options_.schema_file.empty()) add_schema_file(schema);
    if (!options_.zone.empty()) schema.zone = options_.zone;
    if (stored && stored->zone != schema.zone) {
      throw std::runtime_error(fmt::format(
          "the store's zone is {}, and stays so; for a file's own times, give --input-zone {}",
          stored->zone, schema.zone));
    }
    state_.earlier_input_zone = destination_.properties()[input_zone_property];
    if (stored || !options_.schema_file.empty()) result_.stated = schema;
  }

  // Writer::extend refuses a channel or field that the store defines differently.
  void add_schema_file(Schema& schema) {
    Schema given =
        parse_schema(read_small_file(options_.schema_file), options_.schema_file, schema);
    for (const Channel& channel : given.channels) state_.stated.insert(channel.name);
    if (destination_.schema()) keep_stated_scales(schema, given);
    for (const Channel& channel : schema.channels) {
      if (given.find_channel(channel.name) == nullptr) given.add(channel);
    }
    std::erase_if(schema.fields, [&](const Field& each) { return given.find_field(each.name); });
    given.fields.insert(given.fields.begin(), schema.fields.begin(), schema.fields.end());
    schema = std::move(given);
  }

  void keep_stated_scales(const Schema& stored, Schema& given) {
    const auto keep = [&](const std::string& name, const auto& fixed, auto& wanted) {
      if (std::exchange(wanted, fixed) == fixed) return;
      remarks_.push_back(
          fmt::format("{} keeps the store's scale; `stemdb schema --scale` changes it", name));
    };
    keep("time", stored.time_scale, given.time_scale);
    for (Channel& channel : given.channels) {
      const Channel* known = stored.find_channel(channel.name);
      if (known == nullptr || known->scale.empty() || channel.scale.empty()) continue;
      if (known->dimensions == channel.dimensions) keep(channel.name, known->scale, channel.scale);
    }
  }

  void load(std::size_t file) {
    const std::string& path = options_.files[file];
    const KnownLines known = options_.again ? KnownLines{} : history_.known_lines(path);
    const std::uint64_t events_before = result_.events;
    FileLoader loader{options_, state_, evidence_, file, known};
    std::optional<Piece> piece = loader.next();
    while (piece) {
      const Schema schema = state_.schema;
      // Where a memory cap leaves no room for a thread, this reads in get() instead.
      auto next = std::async([&] { return loader.next(); });
      store(schema, *piece);
      piece = next.get();
    }
    if (!options_.again) history_.refuse_repeat(loader.input());
    if (result_.events > events_before) history_.add(loader.input(), loader.lines_done());
    if (known.count > 0) {
      remarks_.push_back(fmt::format("{}: passed over {} imported before the file grew", path,
                                     counted(known.count, "line")));
    }
    for (std::string& remark : loader.remarks()) remarks_.push_back(std::move(remark));
  }

  void store(const Schema& schema, const Piece& piece) {
    for (const std::string& message : piece.skipped) {
      if (++result_.skipped <= listed_) continue;
      notice("skipped " + message);
      ++listed_;
    }
    destination_.append(schema, piece.batch);
    result_.events += piece.batch.times.size();
    progress_.show("read " + counted(result_.events, "event"));
  }

  // The zone was checked when it was given, perhaps on another machine.
  void validate_schema() const {
    Schema{state_.schema.channels, state_.schema.fields, "UTC", state_.schema.time_scale}
        .validate();
  }

  void check_named_columns() const {
    const auto check = [&](std::string_view option, const std::string& name) {
      if (state_.columns_seen.contains(name_key(name))) return;
      throw std::runtime_error(fmt::format("{}: there is no column {}", option, quote(name)));
    };
    for (const auto& kind : options_.kinds) check("--kind", kind.first);
    for (const std::string& name : options_.ignored) check("--ignore", name);
    for (const std::string& name : options_.end_columns) check("--end", name);
  }

  const ImportOptions& options_;
  Evidence evidence_;
  std::uint64_t& listed_;
  Destination destination_;
  History history_;
  ImportState state_;
  std::vector<std::string> remarks_;
  Progress progress_;
  Imported result_;
};

}  // namespace

Imported import_files(const ImportOptions& options) {
  std::uint64_t listed = 0;
  // The first rows nearly always settle everything, and then the files are read only once.
  try {
    return Attempt{options, {}, listed}.run();
  } catch (const Unsettled&) {
    if (!std::all_of(options.files.begin(), options.files.end(), can_be_read_again)) throw;
  }
  return Attempt{options, survey(options), listed}.run();
}

}  // namespace stemdb::tools
