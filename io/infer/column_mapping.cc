#include "io/infer/column_mapping.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/text/column_names.h"
#include "io/text/csv_cell.h"
#include "io/text/number_cell.h"
#include "io/text/text.h"
#include "stemdb/limits.h"

namespace stemdb::io {
namespace {

// The columns that the channel names, or its own name, or NAME.x and so on as a dump has them.
ColumnIndexes columns_for(const Channel& channel, const Columns& columns, Naming naming) {
  std::vector<std::string> parts;
  if (channel.value_type() == ValueType::place)
    parts = {channel.name + ".latitude", channel.name + ".longitude"};
  if (channel.value_type() == ValueType::vector && channel.dimensions <= 3) {
    for (std::size_t i = 0; i < channel.dimensions; ++i) {
      parts.push_back(channel.name + '.' + "xyz"[i]);
    }
  }
  for (const auto& names :
       {parts, naming == Naming::dumped ? parts : channel.columns, {channel.name}}) {
    if (auto found = find_columns(columns, names); !found.empty()) return found;
  }
  return {};
}

}  // namespace

std::string ImportState::advise_alter(const std::string& channel, std::string_view kind,
                                      std::string_view more) const {
  return fmt::format("`stemdb alter {} {}{}` previews making it a {}, and with --yes does so",
                     store_name, kind_option(channel, kind), more,
                     kind == "text" ? "text channel" : kind);
}

void ColumnMapping::extend(const RowReader& reader, const RowChunk& rows) {
  while (columns.size() < reader.columns.size()) add_column(reader.columns[columns.size()]);
  for (std::size_t i = 0; i < columns.size() && !evidence_.complete; ++i) {
    if (!columns[i].taken) evidence_.add(file_, columns[i].name, rows, i);
  }
  if (rows.rows.empty()) return;
  if (has_begun_ &&
      std::none_of(columns.begin(), columns.end(), std::mem_fn(&Column::needs_channel)))
    return;

  const bool dumped = columns.size() > 1 && columns[0].name == "_id" &&
                      (columns[1].name == "time" || columns[1].name == "_score");
  naming = dumped ? Naming::dumped : reader.delimiter == 0 ? Naming::as_is : Naming::tidy;
  take_named_times();
  bind_known_channels();
  guess_times(rows);
  has_begun_ = true;
  if (!time.empty() && !options_.input_zone) {
    check_zone_is_clear(columns, time, state_.schema.zone, state_.earlier_input_zone);
  }
  if (!time.empty() && options_.epoch == ImportOptions::Epoch::detect &&
      options_.time_format.empty() && state_.schema.zone != simulated_zone)
    check_epoch_is_clear(columns, time, time_cells(rows));
  const FileMarks marks{columns, reader.delimiter, options_.decimal};
  for (Binding& binding : infer_channels(columns, naming, marks)) bind_inferred(std::move(binding));
  Schema{.channels = state_.schema.channels}.validate();
}

TimeCells ColumnMapping::time_cells(const RowChunk& rows) const {
  ColumnIndexes both = time;
  both.insert(both.end(), end.begin(), end.end());
  return {rows, zone_, conventions_for(columns, both, options_)};
}

void ColumnMapping::add_column(const std::string& name) {
  Column column{.name = name,
                .key = name_key(name),
                .kinds = &evidence_.kinds(name),
                .notation = &evidence_.notation(file_, name),
                .missing_words = missing_words_of(name, options_),
                .taken = is_output_column(name)};
  for (const std::string& ignored : options_.ignore)
    column.taken |= name_key(ignored) == column.key;
  for (const auto& kind : options_.kind) {
    const Channel* channel = state_.schema.find_channel(kind.first);
    const bool feeds_it = channel != nullptr && channel->columns.size() == 1 &&
                          name_key(channel->columns[0]) == column.key;
    if (name_key(kind.first) != column.key && !feeds_it) continue;
    column.stated_kind = kind.second;
    state_.columns_seen.insert(name_key(kind.first));
  }
  state_.columns_seen.insert(column.key);
  columns.push_back(std::move(column));
}

void ColumnMapping::take_named_times() {
  const auto find = [&](const std::vector<std::string>& stated, const char* in_dumps,
                        const std::vector<std::string>& usual) {
    if (!stated.empty()) {
      // A name may have a comma of its own.
      const auto whole = find_columns(columns, {fmt::to_string(fmt::join(stated, ","))}, true);
      return whole.empty() ? find_columns(columns, stated, true) : whole;
    }
    if (naming == Naming::dumped) return find_columns(columns, {in_dumps});
    return find_columns(columns, usual, usual.size() > 1);
  };
  if (time.empty()) {
    time = find(options_.time, "time", state_.schema.time_columns);
    if (options_.time.empty()) {
      time = completed_time_columns(columns, time);
    } else if (time.empty()) {
      refuse(fmt::format("--time: there is no column '{}'", fmt::join(options_.time, ",")));
    }
    take(time);
  }
  if (end.empty()) take(end = find(options_.end, "end", state_.schema.end_columns));
  // The start's date only says that the end is a clock time alone.
  if (end.size() == 2 && !time.empty() && end.front() == time.front()) end.erase(end.begin());
}

void ColumnMapping::guess_times(const RowChunk& rows) {
  Schema& schema = state_.schema;
  // Once rows have been stamped, a new column of dates takes over only if it is named as the time.
  const auto is_named = [](const Column& each) { return !each.taken && time_rank(each.name) > 1; };
  if (time.empty() && (!has_begun_ || std::any_of(columns.begin(), columns.end(), is_named))) {
    take(time = guess_time_columns(columns, !stamps() || !options_.origin.empty()));
    if (time.empty() && !stamps())
      refuse("no column holds the date and time of each row; name it with --time COLUMN");
    time_is_unusual = !time.empty() && !schema.time_columns.empty();
  }
  if (time.empty()) return;
  const bool is_stated = !options_.time.empty() || state_.states_time || naming == Naming::dumped;
  if (!has_begun_ && !is_stated && !zone_.is_simulated())
    check_time_is_clear(columns, time, time_cells(rows));
  if (end.empty() && options_.end.empty() && naming != Naming::dumped) {
    take(end = guess_end_columns(columns, time));
    if (end.empty() && !options_.follow && !zone_.is_simulated())
      check_end_is_clear(columns, time, time_cells(rows));
  }
  if (schema.time_columns.empty()) schema.time_columns = names_of(columns, time);
  if (schema.end_columns.empty()) schema.end_columns = names_of(columns, end);
}

void ColumnMapping::take(const ColumnIndexes& indexes) {
  for (const std::size_t index : indexes) columns[index].taken = true;
}

void ColumnMapping::bind_known_channels() {
  // Exact names first, in case two channels differ only in case.
  for (const bool exact : {true, false}) {
    for (const Channel& channel : state_.schema.channels) {
      if (is_bound(channel.name)) continue;
      const ColumnIndexes found = columns_for(channel, columns, naming);
      if (found.empty()) continue;
      // After a swap of names, a channel's name is the other one's column.
      const auto reads_them = [&](const Channel& each) {
        return find_columns(columns, each.columns) == found;
      };
      if (naming != Naming::dumped && !channel.columns.empty() && !reads_them(channel) &&
          std::ranges::any_of(state_.schema.channels, reads_them))
        continue;
      const auto names = names_of(columns, found);
      if (!exact || names == channel.columns || names[0] == channel.name) bind(channel, found);
    }
  }
  for (const Channel& channel : state_.schema.channels) {
    if (naming == Naming::dumped || channel.columns.size() < 2 || is_bound(channel.name)) continue;
    for (const std::string& name : channel.columns) {
      const auto index = find_column(columns, name);
      if (index && columns[*index].needs_channel() && channel.value_type() != ValueType::place) {
        refuse(fmt::format("the channel {} takes the columns {}, and some are missing",
                           channel.name,
                           shorten(fmt::to_string(fmt::join(channel.columns, ", ")), 200)));
      }
    }
  }
}

void ColumnMapping::bind_inferred(Binding binding) {
  Schema& schema = state_.schema;
  Channel& channel = binding.channel;
  const Channel* known = schema.find_channel(channel.name);
  // Such as lat and lon, where an earlier file had latitude and longitude.
  if (known != nullptr && !is_bound(known->name) && known->kind == channel.kind &&
      known->dimensions == channel.dimensions) {
    return bind(*known, binding.columns);
  }
  const std::string stem = channel.name;
  const auto is_a_column = [&] {
    const auto other = find_column(columns, channel.name, true);
    return binding.columns.size() > 1 && other && columns[*other].kinds->values > 0;
  };
  for (int copy = 2; schema.find_channel(channel.name) != nullptr ||
                     schema.find_field(channel.name) != nullptr || is_a_column();
       ++copy) {
    channel.name = fmt::format("{}_{}", stem, copy);
    channel.columns = names_of(columns, binding.columns);
  }
  if (schema.channels.size() + schema.fields.size() == limits::channels) {
    refuse(fmt::format("a store has at most {} channels; join columns into a vector with --schema",
                       limits::channels));
  }
  if (binding.guessed) state_.guessed.insert(channel.name);
  schema.add(channel);
  bind(channel, binding.columns);
}

void ColumnMapping::bind(const Channel& channel, const ColumnIndexes& indexes) {
  bool stated = state_.stated.contains(channel.name);
  for (const std::size_t index : indexes) {
    Column& column = columns[index];
    column.taken = true;
    if (column.stated_kind.empty()) continue;
    stated = true;
    const Channel wanted = channel_of_kind(channel.name, column.stated_kind);
    if (wanted.kind != channel.kind || wanted.metric != channel.metric) {
      refuse(fmt::format("--kind {}={}: the channel {} is already a {}{}; {}", column.name,
                         column.stated_kind, channel.name,
                         channel.metric == Metric::cosine ? "cosine " : "", name_of(channel.kind),
                         state_.advise_alter(channel.name, column.stated_kind)));
    }
  }
  state_.channels_read.insert(channel.name);
  const bool guessed = state_.guessed.contains(channel.name);
  const Column& column = columns[indexes[0]];
  const KindProfile& seen = *column.kinds;
  Binding binding{channel, indexes, guessed, stated};
  binding.may_restart = evidence_.can_be_completed;
  binding.may_be_prose =
      guessed && binding.may_restart && seen.sentences.count < KindProfile::many_sentences;
  binding.may_be_numbers = guessed && !options_.follow && !evidence_.complete &&
                           seen.placeholders == seen.values && !is_identifier_column(column.name);
  binding.has_float_ids = seen.fractions == 0 && naming != Naming::dumped &&
                          (is_identifier_column(column.name) || is_identifier_column(channel.name));
  // A channel that has labels like 17.0 keeps that spelling, or one identifier would become two.
  if (binding.has_float_ids && channel.kind == Kind::symbol && !guessed) {
    binding.has_float_ids = std::ranges::none_of(
        state_.stored_labels(channel.name),
        [](const std::string& label) { return whole_number_in(label).has_value(); });
  }
  if (channel.kind == Kind::symbol && !stated) check_symbol_fits(binding);
  bindings.push_back(std::move(binding));
}

void ColumnMapping::check_symbol_fits(Binding& binding) const {
  const Column& column = columns[binding.columns[0]];
  const std::string& name = binding.channel.name;
  if (kind_of(column, naming) != "number") return;
  if (binding.guessed) {
    const KindProfile& seen = *column.kinds;
    if (evidence_.complete || (seen.placeholders == 0 && seen.numbers <= seen.strings.count) ||
        seen.strings.count == 0)
      return;
    throw AmbiguousCell(
        fmt::format("the column {} holds numbers, but an earlier file's did not; give {} or {}",
                    quote(column.name), kind_option(column.name, "number"),
                    kind_option(column.name, "symbol")));
  }
  const auto labels = state_.stored_labels(name);
  const auto has_digit = [](const std::string& label) {
    return label.find_first_of("0123456789") != label.npos && !is_placeholder(label);
  };
  binding.has_float_ids =
      column.kinds->fractions == 0 && !labels.empty() && std::ranges::all_of(labels, is_digits);
  if (labels.empty() || std::ranges::any_of(labels, has_digit)) return;
  std::string missing;
  for (const std::string& label : labels) {
    if (is_placeholder(label))
      missing += (label.starts_with('-') ? " --missing=" : " --missing ") + as_argument(label);
  }
  refuse(
      fmt::format("the column {} holds numbers, but {} is a symbol channel that has had none; {}; "
                  "{} stores them as labels",
                  quote(column.name), name, state_.advise_alter(name, "number", missing),
                  kind_option(name, "symbol")));
}

bool ColumnMapping::is_bound(const std::string& channel) const {
  return std::any_of(bindings.begin(), bindings.end(),
                     [&](const Binding& each) { return each.channel.name == channel; });
}

}  // namespace stemdb::io
