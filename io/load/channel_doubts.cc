// Values that belie their channel's kind, and the options that settle each.
#include <fmt/core.h>

#include "io/load/channel_reader.h"
#include "io/text/csv_cell.h"
#include "io/text/number_cell.h"
#include "io/text/printed_list.h"
#include "io/text/prose.h"
#include "io/text/text.h"
#include "stemdb/limits.h"

namespace stemdb::io {

void ChannelReader::check_new_label(std::string_view label, RowChunk::Slot slot) const {
  const bool is_number = slot.type != Cell::Type::string && parse_number(label);
  if (is_number && binding_.has_float_ids && binding_.may_restart && label.find('.') != label.npos)
    throw AmbiguousCell(quote(label) + " is not whole, but earlier rows were");
  if (binding_.stated) return;
  check_is_whole(label);
  if (is_number && binding_.may_be_numbers) ask_kind(quote(label) + " is a number", "number");
  if (binding_.may_be_prose && !is_placeholder(label) && reads_as_sentence(label))
    ask_kind(quote(label) + " looks like prose", "text");
  if (Cell list; slot.type == Cell::Type::untyped && !binding_.guessed &&
                 label.find(',') != label.npos && read_printed_list(label, list) &&
                 list.type == Cell::Type::strings)
    ask_kind(quote(label) + " looks like a set", "set");
  if (slot.type == Cell::Type::untyped && label.find('|') != std::string_view::npos) {
    const bool is_prose = has_loose_bars(label) || reads_as_sentence(label);
    ask_kind(quote(label) + (is_prose ? " looks like prose" : " looks like a set"),
             is_prose ? "text" : "set");
  }
}

void ChannelReader::check_new_set(std::string_view text) const {
  check_is_whole(text);
  if (binding_.stated || mapping_.naming != Naming::tidy || !has_loose_bars(text)) return;
  if (binding_.guessed || reads_as_sentence(text))
    ask_kind(quote(text) + " looks like prose", "text");
}

void ChannelReader::check_label_length(std::string_view label) const {
  if (label.size() <= longest_label) return;
  const std::string doubt =
      fmt::format("{} is a text of {}", quote(label), counted(label.size(), "byte"));
  if (label.size() <= limits::label_bytes) {
    if (!binding_.stated && !binding_.guessed && reads_as_sentence(label)) ask_kind(doubt, "text");
  } else if (binding_.guessed) {
    throw AmbiguousCell(doubt + ", but earlier rows held labels; give " +
                        kind_option(source().name, "text"));
  } else if (!binding_.stated) {
    if (reads_as_sentence(label)) mapping_.state().outgrown->insert(channel_.name);
    throw AmbiguousCell(fmt::format("{}, but {} is a symbol channel, and the limit is {}; {}",
                                    doubt, channel_.name, limits::label_bytes,
                                    mapping_.state().advise_alter(channel_.name, "text")));
  }
}

void ChannelReader::check_is_whole(std::string_view text) const {
  if (!is_cut_list(text) || mapping_.naming == Naming::dumped) return;
  throw BadRow(fmt::format(
      "the array {} was cut short when it was printed; write it whole, or give --ignore {}",
      quote(text), as_argument(source().name)));
}

void ChannelReader::ask_kind(const std::string& doubt, std::string_view other_kind) const {
  const std::string_view kind = name_of(channel_.kind);
  if (binding_.guessed) {
    throw AmbiguousCell(fmt::format("{}, but earlier rows made this a {} channel; give {} or {}",
                                    doubt, kind, kind_option(source().name, other_kind),
                                    kind_option(source().name, kind)));
  }
  throw AmbiguousCell(fmt::format("{}, but {} is a {} channel; {}; {} keeps it a {}", doubt,
                                  channel_.name, kind,
                                  mapping_.state().advise_alter(channel_.name, other_kind),
                                  kind_option(channel_.name, kind), kind));
}

std::string ChannelReader::missing_option(std::string_view word, bool only_here) const {
  // The word may be a value in another column.
  for (std::size_t i = 0; i < mapping_.columns.size() && !only_here; ++i) {
    const KindProfile& other = *mapping_.columns[i].kinds;
    only_here = i != column() && other.numbers == 0 &&
                other.strings.hashes.contains(std::hash<std::string_view>{}(word));
  }
  if (only_here) return "--missing " + as_argument(fmt::format("{}={}", source().name, word));
  return word.starts_with('-') ? "--missing=" + quote(word) : "--missing " + as_argument(word);
}

std::string ChannelReader::advise_on_word(std::string_view text) const {
  const bool is_void = is_placeholder(text) || shape_of_number(text) == NumberShape::not_finite;
  std::string advice;
  // Full-width digits start with the last of these bytes.
  if (is_void || text.find_first_of("0123456789\xEF") == std::string_view::npos)
    advice = "; if it means no value, add " + missing_option(text, false);
  if (is_void || binding_.stated || binding_.columns.size() > 1) return advice;
  return advice + "; if the column holds labels, " +
         (binding_.guessed ? "give " + kind_option(source().name, "symbol")
                           : mapping_.state().advise_alter(channel_.name, "symbol"));
}

}  // namespace stemdb::io
