#include "engine/arrow/type.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include "engine/values/refusal.h"

namespace stemdb::engine::arrow {
namespace {

struct Spelling {
  std::string_view start;  // Of the format.
  Form form;
  std::size_t width = 0;
  std::int64_t unit = 0;
};

constexpr std::int64_t micro = 1'000;
constexpr std::int64_t milli = 1'000 * micro;
constexpr std::int64_t second = 1'000 * milli;

// clang-format off
constexpr auto spellings = std::to_array<Spelling>({
    {"n", Form::null}, {"b", Form::boolean},
    {"c", Form::integer, 1}, {"s", Form::integer, 2}, {"i", Form::integer, 4}, {"l", Form::integer, 8},
    {"C", Form::integer, 1}, {"S", Form::integer, 2}, {"I", Form::integer, 4}, {"L", Form::integer, 8},
    {"e", Form::real, 2}, {"f", Form::real, 4}, {"g", Form::real, 8}, {"d:", Form::decimal},
    {"u", Form::string, 4}, {"U", Form::string, 8}, {"vu", Form::string, 16},
    {"+l", Form::list, 4}, {"+L", Form::list, 8}, {"+vl", Form::list, 4}, {"+vL", Form::list, 8},
    {"+w:", Form::list}, {"+s", Form::record},
    {"tss:", Form::timestamp, 8, second}, {"tsm:", Form::timestamp, 8, milli},
    {"tsu:", Form::timestamp, 8, micro}, {"tsn:", Form::timestamp, 8, 1},
    {"tdD", Form::date, 4, 86'400 * second}, {"tdm", Form::date, 8, milli},
    {"tDs", Form::duration, 8, second}, {"tDm", Form::duration, 8, milli},
    {"tDu", Form::duration, 8, micro}, {"tDn", Form::duration, 8, 1}, {"tin", Form::duration, 16, 1}});
// clang-format on

[[noreturn]] void refuse_format(const std::string& column, std::string_view format) {
  const bool is_binary =
      format == "z" || format == "Z" || format == "vz" || format.starts_with("w:");
  refuse("no channel takes '{}', which holds {} (Arrow's format '{}'); cast it, or leave it out",
         column,
         is_binary                  ? "binary data"
         : format.starts_with("tt") ? "times of day"
         : format == "+m"           ? "maps"
                                    : "values of an unsupported type",
         format);
}

}  // namespace

Type::Type(const ArrowSchema& schema, const std::string& column)
    : name(schema.name != nullptr ? schema.name : ""), metadata(decode_metadata(schema.metadata)) {
  const std::string_view format = schema.format;
  const auto* known = std::ranges::find_if(
      spellings, [&](const Spelling& spelling) { return format.starts_with(spelling.start); });
  if (known == spellings.end()) refuse_format(column, format);
  form = known->form;
  width = known->width;
  unit = known->unit;
  is_signed = form != Form::integer || format[0] >= 'a';
  is_view = format.starts_with("v") || format.starts_with("+v");

  const char* rest = schema.format + known->start.size();
  bool is_sound = *rest == '\0';
  if (form == Form::timestamp) {
    zone = rest;
    is_sound = true;
  } else if (form == Form::decimal) {
    int bits = 128;
    is_sound = std::sscanf(rest, "%*4d,%4d,%4d", &scale, &bits) >= 1 &&
               (bits == 32 || bits == 64 || bits == 128 || bits == 256);
    width = bits / 8;
  } else if (form == Form::list && width == 0) {
    is_sound = std::sscanf(rest, "%10zu", &fixed_length) == 1;
  }
  if (!is_sound || (form == Form::list && schema.n_children != 1) ||
      (form != Form::integer && schema.dictionary != nullptr))
    refuse_format(column, format);

  for (const ArrowSchema* child : std::span(schema.children, schema.n_children))
    children.emplace_back(*child, column.empty() && child->name != nullptr ? child->name : column);
  if (schema.dictionary != nullptr) dictionary.emplace_back(*schema.dictionary, column);
}

std::string Type::describe() const {
  static constexpr std::array names{"nulls",      "booleans", "integers",  "floats",
                                    "decimals",   "strings",  "lists of ", "structs",
                                    "timestamps", "dates",    "durations"};
  const Type& type = decoded();
  return names.at(static_cast<std::size_t>(type.form)) +
         (type.form == Form::list ? type.children[0].describe() : "");
}

}  // namespace stemdb::engine::arrow
