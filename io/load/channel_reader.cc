#include "io/load/channel_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "io/text/csv_cell.h"
#include "io/text/prose.h"
#include "io/text/text.h"
#include "stemdb/limits.h"

namespace stemdb::io {
namespace {

using Type = Cell::Type;

bool is_absent(RowChunk::Slot slot) {
  return slot.type == Type::missing || (slot.type == Type::string && slot.size == 0);
}

}  // namespace

ChannelReader::ChannelReader(const Binding& binding, const RowChunk& rows,
                             std::vector<NumberReader> numbers)
    : binding_(binding),
      channel_(binding.channel),
      rows_(rows),
      numbers_(std::move(numbers)),
      type_(channel_.value_type()),
      width_(channel_.numbers_per_value()),
      out_{.channel = channel_.name} {
  out_.present.reserve(rows.rows.size());
  out_.numbers.reserve(rows.rows.size() * width_);
}

void ChannelReader::add(const RowChunk::Row& row) {
  if (binding_.columns.size() > 1) return out_.present.push_back(add_parts(row));
  const RowChunk::Slot slot = rows_.slot(row, column());
  const bool one_label = type_ == ValueType::label || type_ == ValueType::text;
  const bool present = width_ == 0 ? slot.type != Type::missing : !is_absent(slot);
  out_.present.push_back(present);
  if (one_label) return present ? add_label(slot) : out_.codes.push_back(0);
  if (type_ == ValueType::labels) return present ? add_set(slot) : out_.sizes.push_back(0);
  if (!present) return out_.numbers.resize(out_.numbers.size() + width_);
  return type_ == ValueType::number ? add_number(slot) : add_array(slot);
}

BatchColumn ChannelReader::finish() {
  out_.labels.assign(std::move_iterator{labels_.begin()}, std::move_iterator{labels_.end()});
  return std::move(out_);
}

void ChannelReader::add_label(RowChunk::Slot slot) {
  if (slot.type >= Type::strings) throw BadRow("an array stands where one label is expected");
  const std::size_t known = codes_.size();
  out_.codes.push_back(code_of(rows_.text_of(slot)));
  const bool is_new = codes_.size() > known;
  if (is_new && !binding_.stated && type_ == ValueType::label && slot.type == Type::untyped &&
      labels_.back().find('|') != std::string::npos) {
    const std::string doubt = quote(labels_.back()) + " looks like a set, but ";
    if (binding_.guessed) throw AmbiguousCell(doubt + "earlier rows did not");
    throw AmbiguousCell(fmt::format(
        "{0}{1} is a symbol channel; --kind {1}=symbol makes it one label", doubt, channel_.name));
  }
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
  if (const Cell* array = arrays_.read(rows_, slot)) {
    if (array->strings.size() < array->numbers.size()) {
      throw BadRow("a set's labels are strings or whole numbers");
    }
    for (const std::string& label : array->strings) append(label);
  } else if (slot.type == Type::untyped || (slot.size > 0 && !channel_.separator.empty())) {
    for_each_part(rows_.text_of(slot), separator, [&](std::string_view label) {
      if (label = trim(label); !label.empty()) append(label);
    });
  } else if (slot.size > 0) {
    append(rows_.text_of(slot));
  }
  out_.sizes.push_back(static_cast<std::uint32_t>(out_.codes.size() - start));
}

void ChannelReader::add_number(RowChunk::Slot slot) {
  if (slot.type >= Type::strings) throw BadRow("an array stands where one number is expected");
  const auto text = rows_.text_of(slot);
  if (!binding_.stated && type_ == ValueType::number && is_identifier(text)) {
    const std::string doubt = quote(text) + " looks like an identifier, but ";
    if (binding_.guessed) throw AmbiguousCell(doubt + "earlier rows held numbers");
    throw AmbiguousCell(fmt::format(
        "{0}{1} is a number channel; --kind {1}=number makes it a number", doubt, channel_.name));
  }
  out_.numbers.push_back(numbers_[part_].read(text));
}

void ChannelReader::add_array(RowChunk::Slot slot) {
  const std::size_t start = out_.numbers.size();
  auto text = rows_.text_of(slot);
  if (const Cell* array = arrays_.read(rows_, slot)) {
    if (array->type == Type::strings && !array->strings.empty()) {
      throw BadRow("the array holds something other than numbers");
    }
    out_.numbers.insert(out_.numbers.end(), array->numbers.begin(), array->numbers.end());
  } else if (type_ == ValueType::bits && text.find_first_not_of("01") == std::string::npos) {
    for (const char bit : text.substr(0, width_ + 1)) out_.numbers.push_back(bit - '0');
  } else {
    if (text.starts_with('[') || text.starts_with('(')) text = text.substr(1, text.size() - 2);
    const auto separator = !channel_.separator.empty() ? std::string_view{channel_.separator}
                           : text.find(',') != std::string::npos ? ","
                                                                 : " ";
    for_each_part(text, separator, [&](std::string_view part) {
      if ((part.empty() && separator == " ") || out_.numbers.size() > start + limits::dimensions)
        return;
      const auto number = parse_number(trim(part));
      if (!number) throw BadRow(quote(trim(part)) + " is not a finite number");
      out_.numbers.push_back(*number);
    });
  }
  if (const std::size_t count = out_.numbers.size() - start; count != width_) {
    out_.numbers.resize(start);
    throw BadRow(fmt::format("the value has {}, but {} has {}", counted(count, "part"),
                             channel_.name, counted(width_, "dimension")));
  }
  check_parts();
}

bool ChannelReader::add_parts(const RowChunk::Row& row) {
  const auto lacks = [&](std::size_t index) { return is_absent(rows_.slot(row, index)); };
  if (std::all_of(binding_.columns.begin(), binding_.columns.end(), lacks)) {
    out_.numbers.resize(out_.numbers.size() + width_);
    return false;
  }
  for (part_ = 0; part_ < width_; ++part_) {
    if (lacks(column()))
      throw BadRow("no value, though other parts of " + channel_.name + " have one");
    add_number(rows_.slot(row, column()));
  }
  part_ = 0;
  check_parts();
  return true;
}

void ChannelReader::check_parts() const try {
  channel_.check(std::span{out_.numbers}.last(width_));
} catch (const Error& error) {
  throw BadRow(error.what());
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
  try {
    channel_.check(label);
  } catch (const Error& error) {
    if (binding_.guessed && type_ == ValueType::label) throw AmbiguousCell(error.what());
    throw BadRow(error.what());
  }
  if (binding_.may_be_prose && type_ == ValueType::label && reads_as_sentence(label))
    throw AmbiguousCell(quote(label) + " looks like prose, but earlier rows did not");
  const auto code = static_cast<std::uint32_t>(labels_.size());
  codes_.emplace(labels_.emplace_back(label), code);
  return code;
}

}  // namespace stemdb::io
