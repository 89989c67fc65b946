// The rules that give a channel to columns which the schema does not cover.
#include <fmt/core.h>

#include <array>

#include "io/infer/column.h"
#include "io/text/column_names.h"
#include "io/text/csv_cell.h"
#include "io/text/printed_list.h"
#include "io/text/prose.h"
#include "io/text/text.h"
#include "stemdb/io.h"

namespace stemdb::io {
namespace {

constexpr std::size_t smallest_embedding = 64;

// A few words among numbers are more likely mistakes than labels, so their rows are refused.
bool mostly_numbers(const KindProfile& seen) {
  return seen.numbers > 0 && seen.numbers * 2 >= seen.values - seen.blanks - seen.placeholders;
}

std::uint64_t lists_in(const KindProfile& seen) {
  return seen.bare_lists + seen.label_arrays + seen.number_arrays;
}

}  // namespace

std::string_view kind_of(const Column& column, Naming naming) {
  const KindProfile& seen = *column.kinds;
  const std::string_view name = column.name;
  if (seen.number_arrays > 0 &&
      seen.number_arrays * 2 >= seen.values - seen.blanks - seen.label_arrays) {
    const auto singular = name.substr(0, name.size() - (name.ends_with('s') ? 1 : 0));
    if (naming != Naming::dumped && is_identifier_column(singular)) return "set";
    const bool named = column.key.find("embedding") != std::string::npos;
    return named || seen.array_size >= smallest_embedding ? "cosine" : "vector";
  }
  if (seen.bit_arrays * 2 > seen.values) return "bits";
  const bool is_prose =
      seen.is_prose() || (is_prose_column(name) && !mostly_numbers(seen) && !seen.is_categorical());
  const bool all_lists = lists_in(seen) == seen.values - seen.blanks;
  if (all_lists &&
      (seen.label_arrays > 0 || (!seen.long_bare_list.empty() && !is_prose_column(name))))
    return "set";
  if (seen.label_arrays > 0 &&
      (naming == Naming::dumped ||
       (seen.longest <= longest_label && (!is_prose || naming == Naming::as_is)))) {
    return "set";
  }
  if (is_prose && (naming != Naming::dumped || seen.with_bar == 0)) return "text";
  if (seen.with_bar > 0 && (seen.longest <= longest_label || naming == Naming::dumped))
    return "set";
  if (seen.longest > longest_label) return "text";
  const bool identifies =
      is_identifier_column(name) || seen.identifiers > 0 || seen.long_integers == seen.numbers;
  return mostly_numbers(seen) && !identifies ? "number" : "symbol";
}

namespace {

void check_tuples_are_clear(const Column& column, const FileMarks& marks) {
  const KindProfile& seen = *column.kinds;
  if (seen.tuples == 0 || seen.tuples < seen.values - seen.blanks - seen.placeholders) return;
  const std::size_t parts = numbers_between_commas(seen.first_tuple);
  std::string as_point = kind_option(column.name, fmt::format("vector:{}", parts));
  if (parts == 2)
    as_point += " (" + kind_option(column.name, "geo") + " for a latitude and a longitude)";
  const std::string doubt = fmt::format("in the column {}, {} may be a point", quote(column.name),
                                        quote(seen.first_tuple));
  if (seen.numbers < seen.tuples) {
    refuse(fmt::format("{} or a label; give {} or {}", doubt, as_point,
                       kind_option(column.name, "symbol")));
  }
  const bool odd_comma = column.notation->commas > 0 &&
                         (marks.comma_is_unusual || (seen.tuples_vary && seen.tuple_ends_in_zero));
  if (marks.stated || !(odd_comma || is_point_name(column.name))) return;
  refuse(fmt::format("{} or one number; give {} or --decimal {}", doubt, as_point,
                     column.notation->points > 0 ? "point" : "comma"));
}

void check_kind_is_clear(const Column& column, std::string_view kind, const FileMarks& marks) {
  const KindProfile& seen = *column.kinds;
  const auto set_or_text = [&](const std::string& cell) {
    refuse(fmt::format("in the column {}, {} may be a set of labels or prose; give {} or {}",
                       quote(column.name), quote(cell), kind_option(column.name, "set"),
                       kind_option(column.name, "text")));
  };
  if (kind == "set" && !seen.loose_bars.empty() && lists_in(seen) < seen.values - seen.blanks)
    set_or_text(seen.loose_bars);
  if (kind != "set" && !seen.long_bare_list.empty() &&
      2 * lists_in(seen) >= seen.values - seen.blanks)
    set_or_text(seen.long_bare_list);
  if (kind == "symbol" && seen.bare_lists == seen.values && column.name.ends_with('s') &&
      !column.name.ends_with("us")) {
    refuse(fmt::format(
        "the column {} may hold lists of one label, or labels in brackets; give {} or {}",
        quote(column.name), kind_option(column.name, "set"), kind_option(column.name, "symbol")));
  }
  if (seen.bare_na > 0 && seen.codes == seen.values) {
    refuse(
        fmt::format("in the column {}, NA may be a label like the others; give --keep-na, or "
                    "--missing NA if it means no value",
                    quote(column.name)));
  }
  check_tuples_are_clear(column, marks);
}

Binding single_channel(const Column& column, std::size_t index, Naming naming,
                       const FileMarks& marks) {
  const bool guessed = column.stated_kind.empty();
  if (guessed && naming == Naming::tidy)
    check_kind_is_clear(column, kind_of(column, naming), marks);
  Channel channel = channel_of_kind(channel_name_for(column.name, naming == Naming::tidy),
                                    guessed ? kind_of(column, naming) : column.stated_kind);
  if (channel.dimensions == 0) {
    channel.dimensions = column.kinds->array_size;
    if (channel.dimensions == 0 && channel.value_type() == ValueType::bits) {
      channel.dimensions = column.kinds->longest;
    }
    if (channel.dimensions == 0)
      channel.dimensions = numbers_between_commas(column.kinds->first_tuple);
    if (channel.dimensions == 0) {
      refuse("give the number of parts, as in " +
             kind_option(column.name, column.stated_kind + ":N"));
    }
  }
  const bool arrays = lists_in(*column.kinds) > 0;
  if (channel.value_type() == ValueType::labels && (column.kinds->with_bar > 0 || !arrays))
    channel.separator = "|";
  if (channel.name != column.name) channel.columns = {column.name};
  return {channel, {index}, guessed};
}

std::optional<PartName> as_part(const Column& column, Naming naming) {
  const bool is_all_missing = column.kinds->values == 0 && !column.missing_words.empty();
  if (column.taken || !column.stated_kind.empty() ||
      !(mostly_numbers(*column.kinds) || is_all_missing))
    return {};
  auto part = part_name(column.name);
  if (part && naming == Naming::dumped && !column.name.starts_with(part->stem + '.')) return {};
  return part;
}

// x and y, with z if it is as full as they are, or a latitude and a longitude.
std::optional<Binding> joined_channel(const Columns& columns, std::size_t index, Naming naming) {
  const auto own = as_part(columns[index], naming);
  if (!own) return {};
  std::array<std::optional<std::size_t>, 3> found;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const auto part = as_part(columns[i], naming);
    if (part && part->geo == own->geo && name_key(part->stem) == name_key(own->stem) &&
        !found[part->index]) {
      found[part->index] = i;
    }
  }
  const auto [x, y, z] = found;
  if (!x || !y) return {};
  ColumnIndexes parts{*x, *y};
  if (z && columns[*z].kinds->values + columns[*z].kinds->declared_missing ==
               columns[*x].kinds->values + columns[*x].kinds->declared_missing)
    parts.push_back(*z);
  if (own->index >= parts.size() || parts[own->index] != index) return {};

  std::string name = channel_name_for(own->stem, naming == Naming::tidy);
  if (own->stem.empty()) name = own->geo ? "location" : "position";
  Channel channel = own->geo ? Channel::geo(name) : Channel::vector(name, parts.size());
  channel.columns = names_of(columns, parts);
  return Binding{channel, parts, true};
}

}  // namespace

std::vector<Binding> infer_channels(Columns& columns, Naming naming, const FileMarks& marks) {
  std::vector<Binding> bindings;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!columns[i].needs_channel()) continue;
    auto joined = joined_channel(columns, i, naming);
    bindings.push_back(joined ? std::move(*joined) : single_channel(columns[i], i, naming, marks));
    for (const std::size_t index : bindings.back().columns) columns[index].taken = true;
  }
  return bindings;
}

}  // namespace stemdb::io
