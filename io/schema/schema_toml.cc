// Schemas as TOML. docs/import.md lists the keys.
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "io/text/json.h"
#include "io/text/line_reader.h"
#include "io/text/text.h"
#include "stemdb/io.h"
#include "stemdb/limits.h"

namespace stemdb {
namespace {

using io::json_string;
using io::quote;
using io::refuse;

// An error that already says where it arose.
class TomlError : public Error {
 public:
  using Error::Error;
};

[[noreturn]] void refuse(const toml::source_region& where, std::string_view cause) {
  throw TomlError(ErrorCode::invalid_argument,
                  fmt::format("{}, line {}, column {}: {}", where.path ? *where.path : "",
                              where.begin.line, where.begin.column, cause));
}

// Calls `read` with each key and value in the order of the text, and says where a refusal arose.
template <typename Read>
void for_each_entry(const toml::node& node, const Read& read) {
  if (!node.is_table()) refuse(node.source(), "expected a table");
  std::vector<std::pair<const toml::key*, const toml::node*>> entries;
  for (const auto& entry : *node.as_table()) entries.emplace_back(&entry.first, &entry.second);
  std::sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) {
    return a.first->source().begin < b.first->source().begin;
  });
  for (const auto& entry : entries) {
    try {
      read(std::string{entry.first->str()}, *entry.second);
    } catch (const TomlError&) {
      throw;
    } catch (const Error& error) {
      refuse(entry.first->source(), error.what());
    }
  }
}

[[noreturn]] void unknown_key(const std::string& key, std::string_view known) {
  refuse(fmt::format("unknown key {}; the keys here are {}", quote(key), known));
}

template <typename T>
T one(const toml::node& node) {
  const auto value = node.value<T>();
  if (!value || node.is_boolean()) {
    refuse(node.source(), std::is_same_v<T, double> ? "expected a number" : "expected a string");
  }
  return *value;
}

template <typename T>
std::vector<T> one_or_more(const toml::node& node) {
  if (!node.is_array()) return {one<T>(node)};
  std::vector<T> values;
  for (const toml::node& item : *node.as_array()) values.push_back(one<T>(item));
  return values;
}

// The names are those of the enum's values, in order.
template <typename Enum>
Enum choice(const toml::node& node, std::initializer_list<std::string_view> names) {
  const auto* found = std::ranges::find(names, one<std::string>(node));
  if (found == names.end())
    refuse(node.source(), fmt::format(R"(expected "{}")", fmt::join(names, R"(" or ")")));
  return static_cast<Enum>(found - names.begin());
}

std::size_t checked_dimensions(std::optional<double> count) {
  if (!count || *count < 1 || *count > limits::dimensions || *count != std::floor(*count)) {
    refuse(fmt::format("dimensions must be a whole number from 1 to {}", limits::dimensions));
  }
  return static_cast<std::size_t>(*count);
}

Channel read_channel(const std::string& name, const toml::node& table) {
  const toml::node* kind = table.is_table() ? table.as_table()->get("kind") : nullptr;
  if (kind == nullptr) refuse(table.source(), "channel " + quote(name) + " needs a kind");
  Channel channel = channel_of_kind(name, one<std::string>(*kind));
  for_each_entry(table, [&](const std::string& key, const toml::node& value) {
    if (key == "column" || key == "columns") {
      channel.columns = one_or_more<std::string>(value);
    } else if (key == "dimensions") {
      channel.dimensions = checked_dimensions(one<double>(value));
    } else if (key == "scale" && channel.value_type() == ValueType::place && value.is_string()) {
      channel.scale = {parse_distance(one<std::string>(value))};
    } else if (key == "scale") {
      channel.scale = one_or_more<double>(value);
    } else if (key == "period") {
      channel.period =
          value.is_string() ? parse_period(one<std::string>(value)) : one_or_more<double>(value);
    } else if (key == "language") {
      channel.language = one<std::string>(value);
    } else if (key == "separator") {
      channel.separator = one<std::string>(value);
    } else if (key == "metric") {
      channel.metric = choice<Metric>(value, {"distance", "cosine", "rotation"});
    } else if (key == "precision") {
      channel.precision = choice<Precision>(value, {"float64", "float32"});
    } else if (key != "kind") {
      unknown_key(
          key,
          "kind, columns, dimensions, scale, period, language, separator, metric and precision");
    }
  });
  if (channel.dimensions == 0 && channel.columns.size() > 1) {
    channel.dimensions = channel.columns.size();
  }
  if (channel.dimensions == 0) {
    refuse(table.source(), "channel " + quote(name) + " needs dimensions, or a column per part");
  }
  Schema{}.add(channel).validate();
  return channel;
}

Field read_field(const std::string& name, const toml::node& table) {
  Field field{.name = name};
  for_each_entry(table, [&](const std::string& key, const toml::node& value) {
    if (key == "channels") {
      field.channels = one_or_more<std::string>(value);
    } else if (key == "vigilance") {
      field.vigilance = one_or_more<double>(value);
    } else if (key == "weight") {
      field.weight = one_or_more<double>(value);
    } else if (key == "alpha") {
      field.alpha = one_or_more<double>(value);
    } else if (key == "beta") {
      field.beta = one_or_more<double>(value);
    } else if (key == "size") {
      field.size = value.is_string() ? parse_distance(one<std::string>(value)) : one<double>(value);
    } else {
      unknown_key(key, "channels, vigilance, weight, alpha, beta and size");
    }
  });
  return field;
}

void read_time(const toml::node& table, Schema& schema) {
  for_each_entry(table, [&](const std::string& key, const toml::node& value) {
    if (key == "column" || key == "columns") {
      schema.time_columns = one_or_more<std::string>(value);
    } else if (key == "end") {
      schema.end_columns = one_or_more<std::string>(value);
    } else if (key == "scale") {
      schema.time_scale = parse_duration(one<std::string>(value));
    } else {
      unknown_key(key, "column, end and scale");
    }
  });
}

std::string toml_value(const std::string& text) { return json_string(text); }
std::string toml_value(double number) { return io::json_number(number); }

// Nothing for no values, and no brackets for one unless `array` asks for them.
template <typename T>
std::string entry(std::string_view key, const std::vector<T>& values, bool array = false) {
  if (values.empty()) return {};
  std::string text;
  for (const T& value : values) text += (text.empty() ? "" : ", ") + toml_value(value);
  return fmt::format("{} = {}\n", key, array || values.size() > 1 ? '[' + text + ']' : text);
}

std::string heading(std::string_view group, const std::string& name) {
  const bool bare = std::all_of(name.begin(), name.end(), [](unsigned char c) {
    return c < 0x80 && (std::isalnum(c) != 0 || c == '_' || c == '-');
  });
  return fmt::format("\n[{}.{}]\n", group, bare ? name : json_string(name));
}

}  // namespace

Channel channel_of_kind(std::string name, std::string_view kind) {
  const auto word = kind.substr(0, kind.find(':'));
  const std::size_t parts =
      word == kind ? 0 : checked_dimensions(parse_number(kind.substr(word.size() + 1)));
  if (word == "embedding" || word == "cosine") {
    Channel channel = Channel::embedding(std::move(name), parts);
    if (word == "cosine") channel.precision = Precision::float64;
    return channel;
  }
  if (kind == "rotation") return Channel::rotation(std::move(name));
  const auto names = kind_names();
  if (const auto found = std::ranges::find(names, word); found != names.end()) {
    Channel channel{std::move(name), static_cast<Kind>(found - names.begin())};
    if (channel.has_dimensions()) channel.dimensions = parts;
    if (channel.has_dimensions() || word == kind) return channel;
  }
  refuse(fmt::format("unknown kind {}; the kinds are {}, cosine, embedding, rotation", quote(kind),
                     fmt::join(names, ", ")));
}

Schema parse_schema(std::string_view toml, const std::string& source, const Schema& defaults) {
  Schema schema = defaults;
  schema.channels.clear();
  schema.fields.clear();
  toml::table root;
  try {
    root = toml::parse(toml, source);
  } catch (const toml::parse_error& error) {
    refuse(error.source(), error.description());
  }
  for_each_entry(root, [&](const std::string& key, const toml::node& value) {
    if (key == "zone") {
      const std::string earlier = std::exchange(schema.zone, one<std::string>(value));
      if (schema.zone != earlier) Schema{.zone = schema.zone}.validate();
    } else if (key == "time") {
      read_time(value, schema);
    } else if (key == "channels") {
      for_each_entry(value, [&](const std::string& name, const toml::node& table) {
        schema.add(read_channel(name, table));
      });
    } else if (key == "fields") {
      for_each_entry(value, [&](const std::string& name, const toml::node& table) {
        schema.add(read_field(name, table));
      });
    } else {
      unknown_key(key, "zone, time, channels and fields");
    }
  });
  return schema;
}

Schema read_schema(const std::filesystem::path& file, const Schema& defaults) {
  return parse_schema(io::read_small_file(file), file, defaults);
}

std::string format_channel(const Channel& channel) {
  std::string out = heading("channels", channel.name);
  out += fmt::format("kind = \"{}\"\n", name_of(channel.kind));
  out += entry(channel.columns.size() > 1 ? "columns" : "column", channel.columns);
  if (channel.has_dimensions() && channel.columns.size() <= 1) {
    out += fmt::format("dimensions = {}\n", channel.dimensions);
  }
  if (channel.metric == Metric::cosine) out += "metric = \"cosine\"\n";
  if (channel.metric == Metric::rotation) out += "metric = \"rotation\"\n";
  if (channel.precision == Precision::float32) out += "precision = \"float32\"\n";
  if (!channel.separator.empty()) out += "separator = " + json_string(channel.separator) + '\n';
  if (!channel.language.empty()) out += "language = " + json_string(channel.language) + '\n';
  return out + entry("scale", channel.scale) + entry("period", channel.period);
}

std::string format_schema(const Schema& schema) {
  std::string out = "zone = " + json_string(schema.zone) + "\n\n[time]\n";
  out += entry("column", schema.time_columns) + entry("end", schema.end_columns);
  out += "scale = " + json_string(format_duration(schema.time_scale)) + '\n';
  for (const Channel& channel : schema.channels) out += format_channel(channel);
  for (const Field& field : schema.fields) {
    out += heading("fields", field.name) + entry("channels", field.channels, true);
    out += entry("vigilance", field.vigilance) + entry("weight", field.weight);
    out += entry("alpha", field.alpha) + entry("beta", field.beta);
    if (field.size != 0) out += entry("size", std::vector{field.size});
  }
  return out;
}

}  // namespace stemdb
