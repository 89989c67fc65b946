// JSON Lines, or the objects in a JSON document, as rows. Each key is a column.
#include <fmt/core.h>

#include <map>

#include "io/read/json_walker.h"
#include "io/read/row_reader.h"
#include "io/text/json.h"
#include "io/text/text.h"

namespace stemdb::io {
namespace {

class JsonRowReader final : public RowReader {
 public:
  JsonRowReader(LineReader& lines, const ImportOptions& options, bool as_document)
      : RowReader(lines, options), walker_(options.array.value_or("")) {
    is_document = as_document;
  }

 private:
  bool read_row(RowChunk& rows) override {
    const auto text = is_document ? next_item() : lines_.next();
    if (!text) return false;
    const auto json = trim(without_ending(*text));
    if (json.empty()) return true;
    number_ = is_document ? items : lines_.number();
    filled_.clear();
    json_.read_object(json, [this](std::string_view key) -> Cell& { return cell_for(key); });
    const auto first = static_cast<std::uint32_t>(rows.slots.size());
    rows.rows.push_back({number_, first, static_cast<std::uint32_t>(columns.size())});
    rows.slots.resize(first + columns.size());
    for (const std::size_t column : filled_) {
      rows.slots[first + column] = keep(members_[column].cell, rows);
    }
    return true;
  }

  std::optional<std::string_view> next_item() {
    using Step = JsonWalker::Step;
    item_.clear();
    for (auto text = lines_.peek(1); !text.empty(); text = lines_.peek(1)) {
      std::size_t at = 0;
      std::size_t outside = 0;
      Step step = Step::outside;
      while (at < text.size() && (step == Step::outside || step == Step::in_row)) {
        step = walker_.take(text[at++]);
        if (step == Step::outside) outside = at;
      }
      item_ += text.substr(outside, at - outside);
      lines_.pass(at);
      if (step == Step::malformed) stop("the JSON is malformed");
      if (item_.size() > line_bytes_limit)
        stop(fmt::format("an object is longer than {} MiB", line_bytes_limit >> 20));
      if (step == Step::outside || step == Step::in_row) continue;
      ++items;
      if (step == Step::other_item) throw BadRow("not a JSON object");
      items_end = lines_.offset();
      return item_;
    }
    if (!walker_.is_between_documents()) stop("the JSON is cut short");
    if (!walker_.has_met_path && options_.array)
      refuse(lines_.input().name() + ": --array: there is no array at " + quote(*options_.array));
    return {};
  }

  [[noreturn]] void stop(const std::string& cause) const {
    refuse(fmt::format("{}, after {}: {}", lines_.input().name(), counted(items, "item"), cause));
  }

  Cell& cell_for(std::string_view key) {
    // Most lines have the keys of the first, in the same order.
    std::size_t column = filled_.size();
    if (column >= columns.size() || columns[column] != key) column = column_of(key);
    Member& member = members_[column];
    if (member.line == number_) throw BadRow("the key " + quote(key) + " is given twice");
    member.line = number_;
    member.cell.type = Cell::Type::missing;
    filled_.push_back(column);
    return member.cell;
  }

  std::size_t column_of(std::string_view key) {
    if (const auto found = index_.find(key); found != index_.end()) return found->second;
    if (columns.size() == column_limit) {
      refuse(fmt::format("{} {}: the file has more than {} keys", place(), number_, column_limit));
    }
    if (key.size() > 1024) throw BadRow("the key " + quote(key) + " is too long to name a channel");
    index_.emplace(key, columns.size());
    columns.emplace_back(key);
    members_.emplace_back();
    return columns.size() - 1;
  }

  static RowChunk::Slot keep(Cell& cell, RowChunk& rows) {
    const Cell::Type type = cell.type;
    if (cell.is_array()) {
      rows.array_bytes += sizeof(Cell) + cell.numbers.size() * sizeof(double);
      for (const std::string& item : cell.strings)
        rows.array_bytes += sizeof(std::string) + item.size();
      rows.arrays.push_back(std::move(cell));
      return {static_cast<std::uint32_t>(rows.arrays.size() - 1), 0, type};
    }
    if (type == Cell::Type::missing) return {};
    const auto at = static_cast<std::uint32_t>(rows.text.size());
    rows.text += cell.text;
    return {at, static_cast<std::uint32_t>(cell.text.size()), type};
  }

  struct Member {
    Cell cell;
    std::uint64_t line = 0;  // The last that had it.
  };

  JsonWalker walker_;
  std::string item_;
  std::uint64_t number_ = 0;  // Of the row being read.
  JsonReader json_;
  std::map<std::string, std::size_t, std::less<>> index_;
  std::vector<Member> members_;
  std::vector<std::size_t> filled_;
};

}  // namespace

std::unique_ptr<RowReader> open_json_rows(LineReader& lines, const ImportOptions& options,
                                          bool as_document) {
  return std::make_unique<JsonRowReader>(lines, options, as_document);
}

}  // namespace stemdb::io
