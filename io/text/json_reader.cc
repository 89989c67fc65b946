// The only file that sees simdjson.
#include <simdjson.h>

#include <deque>

#include "io/text/json.h"
#include "io/text/printed_list.h"
#include "io/text/text.h"
#include "stemdb/limits.h"

namespace stemdb::io {
namespace {

namespace dom = simdjson::dom;

void set_up(dom::parser& parser) {
  if (parser.allocate(1024, json_depth_limit + 1) != simdjson::SUCCESS) throw std::bad_alloc{};
}

dom::object parse_object(dom::parser& parser, std::string_view json) {
  dom::element root;
  const auto error = parser.parse(json.data(), json.size()).get(root);
  if (error == simdjson::MEMALLOC) throw std::bad_alloc{};
  if (error == simdjson::DEPTH_ERROR) {
    throw BadRow("JSON is nested more than " + std::to_string(json_depth_limit) + " deep");
  }
  if (error == simdjson::UTF8_ERROR) refuse(not_utf8);
  if (error == simdjson::NUMBER_ERROR) {
    throw BadRow("a JSON number is malformed or too large; write long identifiers as strings");
  }
  if (error != simdjson::SUCCESS) {
    const bool not_finite = json.find("NaN") != std::string_view::npos ||
                            json.find("Infinity") != std::string_view::npos;
    throw BadRow(not_finite ? "not valid JSON, which has no NaN or Infinity; write null"
                            : std::string{"not valid JSON: "} + simdjson::error_message(error));
  }
  if (!root.is_object()) throw BadRow("not a JSON object");
  return root.get_object().value_unsafe();
}

void append_scalar(std::string& out, dom::element item) {
  switch (item.type()) {
    case dom::element_type::STRING:
      out += item.get_string().value_unsafe();
      break;
    case dom::element_type::INT64:
      out += std::to_string(item.get_int64().value_unsafe());
      break;
    case dom::element_type::UINT64:
      out += std::to_string(item.get_uint64().value_unsafe());
      break;
    case dom::element_type::DOUBLE:
      out += json_number(item.get_double().value_unsafe());
      break;
    default:
      out += item.get_bool().value_unsafe() ? "true" : "false";
  }
}

bool fill_array(dom::array array, Cell& cell) {
  cell.strings.clear();
  cell.numbers.clear();
  cell.may_be_label = false;
  if (array.size() > limits::dimensions) return false;
  bool numbers = true;
  bool booleans = true;
  bool fractions = false;
  for (const dom::element item : array) {
    if (item.is_null() || item.is_array() || item.is_object()) return false;
    numbers = numbers && item.is_number();
    booleans = booleans && item.is_bool();
    fractions = fractions || item.type() == dom::element_type::DOUBLE;
    if (numbers) cell.numbers.push_back(item.get_double().value_unsafe());
    if (booleans) cell.numbers.push_back(item.get_bool().value_unsafe() ? 1 : 0);
  }
  cell.type = numbers == booleans ? Cell::Type::strings
              : numbers           ? Cell::Type::numbers
                                  : Cell::Type::booleans;
  // Whole numbers may be a set's labels, and a double would round long ones.
  if (cell.type == Cell::Type::strings || !fractions) {
    for (const dom::element item : array) append_scalar(cell.strings.emplace_back(), item);
  }
  return true;
}

}  // namespace

struct JsonReader::State {
  using CellFor = std::function<Cell&(std::string_view)>;

  std::string& new_text() {
    if (texts_used == texts.size()) texts.emplace_back();
    std::string& text = texts[texts_used++];
    text.clear();
    return text;
  }

  void fill(dom::element value, Cell& cell) {
    if (value.is_null()) return;
    cell.type = value.is_number() ? Cell::Type::number : Cell::Type::string;
    if (value.is_string()) {
      cell.text = value.get_string().value_unsafe();
      return;
    }
    std::string& text = new_text();
    if (!value.is_array()) {
      append_scalar(text, value);
    } else if (value.get_array().value_unsafe().size() > limits::dimensions) {
      throw BadRow("an array has more than " + std::to_string(limits::dimensions) + " items");
    } else if (!fill_array(value.get_array().value_unsafe(), cell)) {
      text = simdjson::minify(value);
    }
    cell.text = text;
  }

  void flatten(dom::object object, const CellFor& cell_for) {
    const std::size_t prefix = path.size();
    for (const dom::key_value_pair member : object) {
      path.resize(prefix);
      path += member.key;
      if (member.value.is_object()) {
        path += '.';
        flatten(member.value.get_object().value_unsafe(), cell_for);
      } else {
        fill(member.value, cell_for(path));
      }
    }
  }

  dom::parser parser;
  std::string path;
  std::deque<std::string> texts;  // A deque, so that cells can point into it while it grows.
  std::size_t texts_used = 0;
};

JsonReader::JsonReader() : state_(std::make_unique<State>()) { set_up(state_->parser); }
JsonReader::~JsonReader() = default;

void JsonReader::read_object(std::string_view json, const State::CellFor& cell_for) {
  state_->texts_used = 0;
  state_->path.clear();
  state_->flatten(parse_object(state_->parser, json), cell_for);
}

bool JsonReader::read_array(std::string_view json, Cell& cell) {
  dom::array array;
  if (json.starts_with('[') &&
      state_->parser.parse(json.data(), json.size()).get(array) == simdjson::SUCCESS &&
      fill_array(array, cell))
    return true;
  return read_printed_list(json, cell);
}

}  // namespace stemdb::io
