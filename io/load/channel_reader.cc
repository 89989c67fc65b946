#include "io/load/channel_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "io/text/csv_cell.h"
#include "io/text/text.h"
#include "stemdb/limits.h"

namespace stemdb::io {
namespace {

using Type = Cell::Type;

bool is_absent(RowChunk::Slot slot) {
  return slot.type == Type::missing || (slot.type == Type::string && slot.size == 0);
}

std::size_t holes_in(const Cell& array) {
  return std::ranges::count_if(array.numbers, [](double number) { return std::isnan(number); });
}

}  // namespace

ChannelReader::ChannelReader(const ColumnMapping& mapping, const Binding& binding,
                             const RowChunk& rows, const FileMarks& marks)
    : mapping_(mapping),
      binding_(binding),
      channel_(binding.channel),
      rows_(rows),
      type_(channel_.value_type()),
      width_(channel_.numbers_per_value()),
      out_{.channel = channel_.name} {
  for (const std::size_t index : binding.columns)
    numbers_.emplace_back(*mapping.columns[index].notation, marks);
  out_.present.reserve(rows.rows.size());
  out_.numbers.reserve(rows.rows.size() * width_);
}

void ChannelReader::add(const RowChunk::Row& row) {
  if (binding_.columns.size() > 1) return out_.present.push_back(add_parts(row));
  const RowChunk::Slot slot = rows_.slot(row, column());
  const bool one_label = type_ == ValueType::label || type_ == ValueType::text;
  const bool present = width_ == 0 ? slot.is_label() : !is_absent(slot);
  out_.present.push_back(present);
  if (one_label) return present ? add_label(slot) : out_.codes.push_back(0);
  if (type_ == ValueType::labels) return present ? add_set(slot) : out_.sizes.push_back(0);
  if (!present) return out_.numbers.resize(out_.numbers.size() + width_);
  if (type_ == ValueType::number) return add_number(slot);
  add_array(slot);
  check_parts(row);
}

BatchColumn ChannelReader::finish() {
  out_.labels.assign(std::move_iterator{labels_.begin()}, std::move_iterator{labels_.end()});
  return std::move(out_);
}

void ChannelReader::add_label(RowChunk::Slot slot) {
  if (slot.type >= Type::strings) throw BadRow("an array stands where one label is expected");
  const auto text = rows_.text_of(slot);
  const bool may_be_id =
      binding_.has_float_ids && type_ == ValueType::label && slot.type != Type::string;
  const auto id = may_be_id ? whole_number_in(text) : std::nullopt;
  const std::size_t known = codes_.size();
  out_.codes.push_back(code_of(id ? *id : text));
  if (codes_.size() > known && type_ == ValueType::label && !id) check_new_label(text, slot);
}

void ChannelReader::add_set(RowChunk::Slot slot) {
  const std::size_t start = out_.codes.size();
  const auto append = [&](std::string_view label) {
    if (out_.codes.size() - start == limits::labels_per_set) {
      throw BadRow(fmt::format("a set has at most {} labels", limits::labels_per_set));
    }
    out_.codes.push_back(code_of(label));
  };
  const std::string_view separator =
      channel_.separator.empty() ? std::string_view{"|"} : channel_.separator;
  const auto text = rows_.text_of(slot);
  const Cell* array = arrays_.read(rows_, slot);
  if (array != nullptr && !(array->may_be_label && array->strings.size() == 1 &&
                            source().kinds->with_bar > 0 && !channel_.separator.empty())) {
    if (array->strings.size() + holes_in(*array) < array->numbers.size()) {
      throw BadRow("a set's labels are strings or whole numbers");
    }
    for (const std::string& label : array->strings) append(label);
  } else if (slot.type == Type::untyped || (slot.size > 0 && !channel_.separator.empty())) {
    const std::size_t known = codes_.size();
    for_each_part(text, separator, [&](std::string_view label) {
      if (label = trim(label); !label.empty()) append(label);
    });
    if (codes_.size() > known) check_new_set(text);
  } else if (slot.size > 0) {
    append(text);
  }
  out_.sizes.push_back(static_cast<std::uint32_t>(out_.codes.size() - start));
}

void ChannelReader::add_number(RowChunk::Slot slot) {
  if (slot.type >= Type::strings) throw BadRow("an array stands where one number is expected");
  const auto text = rows_.text_of(slot);
  if (!binding_.stated && type_ == ValueType::number && is_identifier(text))
    ask_kind(quote(text) + " looks like an identifier", "symbol");
  try {
    out_.numbers.push_back(numbers_[part_].read(text));
  } catch (const NotANumber& fault) {
    throw BadRow(fault.what() + advise_on_word(text));
  } catch (const AmbiguousCell& doubt) {
    if (!binding_.guessed || type_ != ValueType::number) throw;
    throw AmbiguousCell(doubt.what() +
                        ("; for a point, " + kind_option(source().name, "vector:2")));
  }
}

void ChannelReader::add_array(RowChunk::Slot slot) {
  const std::size_t start = out_.numbers.size();
  auto text = rows_.text_of(slot);
  if (const Cell* array = arrays_.read(rows_, slot)) {
    if (array->type == Type::strings && !array->strings.empty()) {
      throw BadRow("the array holds something other than numbers");
    }
    if (holes_in(*array) != 0) {
      throw BadRow(fmt::format("{} has an item that is no finite number; {} keeps it as typed",
                               quote(text), kind_option(source().name, "text")));
    }
    out_.numbers.insert(out_.numbers.end(), array->numbers.begin(), array->numbers.end());
  } else if (type_ == ValueType::bits && text.find_first_not_of("01") == std::string::npos) {
    for (const char bit : text.substr(0, width_ + 1)) out_.numbers.push_back(bit - '0');
  } else {
    check_is_whole(text);
    const auto whole = text;
    if (text.starts_with('[') || text.starts_with('(')) text = text.substr(1, text.size() - 2);
    const auto separator = !channel_.separator.empty() ? std::string_view{channel_.separator}
                           : text.find(',') != std::string::npos ? ","
                                                                 : " ";
    for_each_part(text, separator, [&](std::string_view part) {
      if ((part.empty() && separator == " ") || out_.numbers.size() > start + limits::dimensions)
        return;
      const auto number = parse_number(trim(part));
      if (!number)
        throw BadRow(quote(trim(part)) + " is not a finite number" +
                     (is_placeholder(whole) ? advise_on_word(whole) : ""));
      out_.numbers.push_back(*number);
    });
  }
  if (const std::size_t count = out_.numbers.size() - start; count != width_) {
    const bool is_whole_numbers =
        std::ranges::all_of(out_.numbers, [](double each) { return each == std::floor(each); });
    out_.numbers.resize(start);
    throw BadRow(
        fmt::format("the value has {}, but {} has {}{}", counted(count, "part"), channel_.name,
                    counted(width_, "dimension"),
                    binding_.guessed && is_whole_numbers
                        ? "; if the numbers are labels, give " + kind_option(source().name, "set")
                        : ""));
  }
}

bool ChannelReader::add_parts(const RowChunk::Row& row) {
  const auto lacks = [&](std::size_t index) { return is_absent(rows_.slot(row, index)); };
  const auto voids_all = [&](std::size_t index) {
    return lacks(index) && std::ranges::count(mapping_.columns[index].missing_words,
                                              rows_.text_of(rows_.slot(row, index))) > 0;
  };
  if (std::ranges::all_of(binding_.columns, lacks) ||
      std::ranges::any_of(binding_.columns, voids_all)) {
    out_.numbers.resize(out_.numbers.size() + width_);
    return false;
  }
  for (part_ = 0; part_ < width_; ++part_) {
    if (lacks(column())) {
      throw BadRow(fmt::format(
          "no value, though other parts of {0} have one; if the row then has no {0}, add {1}",
          channel_.name, missing_option(rows_.text_of(rows_.slot(row, column())), true)));
    }
    add_number(rows_.slot(row, column()));
  }
  part_ = 0;
  check_parts(row);
  return true;
}

void ChannelReader::check_parts(const RowChunk::Row& row) try {
  channel_.check(std::span{out_.numbers}.last(width_));
} catch (const Error& error) {
  if (type_ != ValueType::place) throw BadRow(error.what());
  const bool latitude_is_right = std::abs(out_.numbers[out_.numbers.size() - 2]) <= 90;
  part_ = latitude_is_right ? binding_.columns.size() - 1 : 0;
  const auto text = rows_.text_of(rows_.slot(row, column()));
  throw BadRow(error.what() +
               (text.empty() ? "" : "; if it means no fix, add " + missing_option(text, true)));
}

std::uint32_t ChannelReader::code_of(std::string_view label) {
  if (label.empty()) return look_up(label);
  // Most columns repeat a few labels, which their length and end letters tell apart.
  const std::size_t hash = label.size() * 61 + static_cast<unsigned char>(label.front()) * 11U +
                           static_cast<unsigned char>(label.back());
  auto& recent = recent_[hash % recent_.size()];
  if (recent.first != label) {
    recent.second = look_up(label);
    recent.first = labels_[recent.second];
  }
  return recent.second;
}

std::uint32_t ChannelReader::look_up(std::string_view label) {
  if (const auto found = codes_.find(label); found != codes_.end()) return found->second;
  if (type_ == ValueType::label) check_label_length(label);
  try {
    channel_.check(label);
  } catch (const Error& error) {
    throw BadRow(error.what());
  }
  const auto code = static_cast<std::uint32_t>(labels_.size());
  codes_.emplace(labels_.emplace_back(label), code);
  return code;
}

}  // namespace stemdb::io
