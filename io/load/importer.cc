// One import, from its options to its commit.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <utility>

#include "io/load/destination.h"
#include "io/load/file_loader.h"
#include "io/load/history.h"
#include "io/read/csv_layout.h"
#include "io/text/column_names.h"
#include "io/text/text.h"
#include "stemdb/io.h"

namespace stemdb::io {
namespace {

using Files = std::vector<std::filesystem::path>;

constexpr const char* input_zone_property = "import-zone";
constexpr std::uint64_t bad_rows_kept = 1000;

// What an attempt takes over from those before.
struct Hindsight {
  std::uint64_t listed = 0;  // Skipped rows that have been reported.
  std::set<std::string> outgrown;
};

// One reading of the files, with the evidence at hand.
class Attempt {
 public:
  Attempt(const Target& target, const ImportOptions& options, Evidence evidence,
          Hindsight& hindsight)
      : options_(options),
        evidence_(std::move(evidence)),
        listed_(hindsight.listed),
        destination_(target, options),
        history_(destination_.properties()) {
    state_.outgrown = &hindsight.outgrown;
    for (const std::string& name : hindsight.outgrown) {
      if (destination_.turn_to_text(name))
        notices_.push_back(name + " becomes a text channel, since a label cannot hold its values");
    }
    state_.store_name = target.store ? "STORE" : as_argument(target.path.string());
    state_.stored_labels = [this](const std::string& channel) {
      return destination_.labels(channel);
    };
  }

  Imported run(const Files& files) {
    // A pipe that stalls must neither silence the caller's thread, nor keep the others from ending.
    state_.pace.live = options_.follow.has_value();
    state_.pace.on_idle = [this, caller = std::this_thread::get_id()] {
      if (failed_) refuse("the import has ended");
      if (std::this_thread::get_id() == caller) return store(state_.schema, {});
      stalled_ = true;
    };
    start_schema();
    try {
      for (std::size_t file = 0; file < files.size(); ++file) load(file, files[file]);
    } catch (...) {
      destination_.keep_followed();
      throw;
    }
    destination_.keep_followed();
    if (!options_.follow) check_named_columns(true);
    if (result_.events == 0 && result_.skipped > 0) refuse("every row is bad");
    validate_schema();
    auto properties = history_.additions();
    if (options_.input_zone) properties[input_zone_property] = *options_.input_zone;
    destination_.prepare(state_.schema, properties);
    for (const std::string& name : state_.stated) {
      if (!state_.channels_read.contains(name)) notify("no column holds the channel " + name);
    }
    for (const std::string& notice : notices_) notify(notice);
    report_progress();
    result_.new_nodes = destination_.commit();
    result_.schema = state_.schema;
    return result_;
  }

 private:
  void start_schema() {
    const auto stored = destination_.schema();
    Schema& schema = state_.schema;
    schema = stored.value_or(Schema{});
    const auto given = given_schema(schema);
    if (given) merge_schema(schema, *given);
    state_.states_time = given && !schema.time_columns.empty();
    schema.zone = options_.zone.value_or(schema.zone);
    if (stored && stored->zone != schema.zone) {
      if (!options_.zone && std::holds_alternative<Schema>(options_.schema)) {
        refuse("the Schema's zone is " + schema.zone +
               ", but must be the store's: " + stored->zone);
      }
      if (stored->zone == simulated_zone || schema.zone == simulated_zone)
        refuse("the store's zone is " + stored->zone +
               ", and stays so; a store has simulated time or dates, but not both");
      refuse(
          fmt::format("the store's zone is {}, and stays so; for a file's own times, give "
                      "--input-zone {} in its place",
                      stored->zone, schema.zone));
    }
    if (options_.input_zone &&
        (*options_.input_zone == simulated_zone) != (schema.zone == simulated_zone))
      refuse(
          "--input-zone: simulated time and dates cannot be converted; a store has one or the "
          "other");
    if (!options_.origin.empty() && schema.zone == simulated_zone)
      refuse("--origin: simulated time counts from zero");
    state_.earlier_input_zone = destination_.properties()[input_zone_property];
    if (stored || given) result_.stated = schema;
  }

  [[nodiscard]] std::optional<Schema> given_schema(const Schema& stored) const {
    if (const auto* file = std::get_if<std::filesystem::path>(&options_.schema)) {
      return file->empty() ? std::nullopt : std::optional{read_schema(*file, stored)};
    }
    Schema given = std::get<Schema>(options_.schema);
    if (given.time_scale == Schema{}.time_scale) given.time_scale = stored.time_scale;
    if (given.time_columns.empty()) given.time_columns = stored.time_columns;
    if (given.end_columns.empty()) given.end_columns = stored.end_columns;
    return given;
  }

  // Writer::extend refuses a channel or field that the store defines differently.
  void merge_schema(Schema& schema, Schema given) {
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
      notices_.push_back(
          fmt::format("{} keeps the store's scale; `stemdb schema --scale` changes it", name));
    };
    keep("time", stored.time_scale, given.time_scale);
    for (Channel& channel : given.channels) {
      const Channel* known = stored.find_channel(channel.name);
      if (known == nullptr || known->scale.empty() || channel.scale.empty()) continue;
      if (known->dimensions == channel.dimensions) keep(channel.name, known->scale, channel.scale);
    }
  }

  void load(std::size_t file, const std::string& path) {
    const bool may_repeat = options_.again || options_.follow;
    const KnownLines known = may_repeat ? KnownLines{} : history_.known_lines(path);
    const std::uint64_t events_before = result_.events;
    FileLoader loader{options_, state_, evidence_, file, path, known};
    std::future<std::optional<LoadedBatch>> next;
    try {
      auto loaded = loader.next();
      if (options_.follow) check_named_columns(loader.has_header());
      for (; loaded; loaded = next.get()) {
        const Schema schema = state_.schema;
        // Where a memory cap leaves no room for a thread, this reads in get() instead.
        next = std::async(launch_for(options_), [&] { return loader.next(); });
        store(schema, *loaded);
        while (next.wait_for(std::chrono::milliseconds{100}) == std::future_status::timeout) {
          if (stalled_.exchange(false)) report_progress();
        }
      }
    } catch (...) {
      failed_ = true;
      throw;
    }
    if (!may_repeat) history_.refuse_repeat(loader.input());
    if (result_.events > events_before && !options_.follow) {
      history_.add(loader.input(), loader.lines_done());
      if (const auto end = loader.items_end()) history_.add_start(path, *end, loader.lines_done());
    }
    for (std::string& notice : loader.notices()) notices_.push_back(std::move(notice));
  }

  void store(const Schema& schema, const LoadedBatch& loaded) {
    for (const std::string& message : loaded.skipped) {
      const std::string notice = printable("skipped " + message);
      if (++result_.skipped <= bad_rows_kept) result_.notices.push_back(notice);
      if (result_.skipped <= listed_) continue;
      ++listed_;
      if (options_.on_notice) options_.on_notice(notice);
    }
    destination_.append(schema, loaded.batch);
    result_.events += loaded.batch.times.size();
    report_progress();
  }

  void report_progress() const {
    if (options_.on_progress) options_.on_progress(result_.events);
  }

  void notify(const std::string& notice) {
    result_.notices.push_back(printable(notice));
    if (options_.on_notice) options_.on_notice(result_.notices.back());
  }

  // The zone was checked when it was given, perhaps on another machine.
  void validate_schema() const {
    Schema{state_.schema.channels, state_.schema.fields, "UTC", state_.schema.time_scale}
        .validate();
  }

  void check_named_columns(bool all_are_known) {
    const auto check = [&](std::string_view option, const std::string& name) {
      if (state_.columns_seen.contains(name_key(name))) return;
      const std::string message = fmt::format("{}: there is no column {}", option, quote(name));
      all_are_known ? refuse(message) : notify(message + " so far");
    };
    for (const auto& kind : options_.kind) check("--kind", kind.first);
    for (const std::string& name : options_.ignore) check("--ignore", name);
    for (const std::string& name : options_.end) check("--end", name);
  }

  const ImportOptions& options_;
  Evidence evidence_;
  std::uint64_t& listed_;
  Destination destination_;
  History history_;
  ImportState state_;
  std::vector<std::string> notices_;  // They wait until the attempt is sure to be the last.
  Imported result_;
  std::atomic<bool> stalled_ = false;
  std::atomic<bool> failed_ = false;
};

Evidence profile_files(const Files& files, const ImportOptions& options) {
  Evidence evidence{options.time_format};
  RowChunk rows;
  for (std::size_t file = 0; file < files.size(); ++file) {
    LineReader lines{files[file], options.encoding};
    const auto reader = open_rows(lines, options);
    while (reader->read(rows)) {
      for (std::size_t i = 0; i < reader->columns.size(); ++i) {
        evidence.add(file, reader->columns[i], rows, i);
      }
      if (options.on_progress) options.on_progress(0);
    }
  }
  evidence.complete = true;
  return evidence;
}

Imported read_until_settled(const Target& target, const Files& files,
                            const ImportOptions& options) {
  Hindsight hindsight;
  // The first rows nearly always settle everything, and then the files are read only once.
  Evidence none{options.time_format};
  none.can_be_completed = std::all_of(files.begin(), files.end(), can_be_read_again);
  try {
    return Attempt{target, options, none, hindsight}.run(files);
  } catch (const AmbiguousCell&) {
    if (!none.can_be_completed) throw;
  }
  const Evidence all = profile_files(files, options);
  while (true) {
    const std::size_t outgrown = hindsight.outgrown.size();
    try {
      return Attempt{target, options, all, hindsight}.run(files);
    } catch (const AmbiguousCell&) {
      if (hindsight.outgrown.size() == outgrown) throw;
    }
  }
}

Imported import_into(const Target& target, const Files& files, const ImportOptions& options) {
  options.validate();
  if (files.empty()) refuse("there is no file to import");
  if (options.follow && (files.size() > 1 || can_be_read_again(files[0])))
    refuse(
        "--follow reads one pipe; for a file that grows, give - and pipe `tail -n +1 -F FILE` into "
        "it");
  try {
    return read_until_settled(target, files, options);
  } catch (const Error& error) {
    // Damage may unpack as bad rows, long before a checksum shows it.
    for (const auto& file : files) {
      if (error.code() == ErrorCode::invalid_argument && can_be_read_again(file))
        Input{file}.check_for_damage();
    }
    throw;
  }
}

}  // namespace
}  // namespace stemdb::io

namespace stemdb {

void ImportOptions::validate() const {
  const auto check = [](const std::string& option, const auto& read) {
    try {
      read();
    } catch (const Error& error) {
      throw Error(error.code(), option + ": " + error.what());
    }
  };
  if (zone) check("--zone", [&] { return Zone{*zone}; });
  if (follow && dry_run) io::refuse("give only one of --follow and --dry-run");
  if (delimiter) io::delimiter_named(*delimiter);
  if (time.size() > 2) io::refuse("--time takes COLUMN or DATE,CLOCK");
  if (end.size() > 2) io::refuse("--end takes COLUMN or DATE,CLOCK");
  if (input_zone) check("--input-zone", [&] { return Zone{*input_zone}; });
  if (day_first && month_first) io::refuse("give only one of --day-first and --month-first");
  check("--time-format", [&] { shape_of_time("", time_format); });
  if (!time_format.empty() && epoch != Epoch::detect)
    io::refuse("give only one of --time-format and --epoch");
  if (!origin.empty() && !shape_of_time(origin).date)
    io::refuse("--origin takes a day or an instant, such as 2024-05-13, not " + io::quote(origin));
  if (!origin.empty()) check("--origin", [&] { return Zone{}.parse_time(origin); });
  for (const auto& each : kind) check("--kind", [&] { channel_of_kind(each.first, each.second); });
}

Imported import_files(const std::filesystem::path& store, const io::Files& files,
                      const ImportOptions& options, const Options& opening) {
  io::Target target{.path = store, .opening = opening};
  target.opening.read_only |= options.dry_run;
  return io::import_into(target, files, options);
}

Imported import_files(Store& store, const io::Files& files, const ImportOptions& options) {
  return io::import_into({.store = store}, files, options);
}

}  // namespace stemdb
