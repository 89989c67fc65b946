// JSON Lines as rows. Each key is a column.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "io/read/row_reader.h"
#include "io/text/json.h"
#include "io/text/text.h"

namespace stemdb::io {
namespace {

class JsonRowReader final : public RowReader {
 public:
  JsonRowReader(LineReader& lines, const ImportOptions& options)
      : RowReader(lines), options_(options) {}

 private:
  bool read_row(RowChunk& rows) override {
    const auto line = lines_.next();
    if (!line) return false;
    const auto json = trim(without_ending(*line));
    if (json.empty() || lines_.number() <= options_.skip_lines.value_or(0)) return true;
    filled_.clear();
    json_.read_object(json, [this](std::string_view key) -> Cell& { return cell_for(key); });
    const auto first = static_cast<std::uint32_t>(rows.slots.size());
    rows.rows.push_back({lines_.number(), first, static_cast<std::uint32_t>(columns.size())});
    rows.slots.resize(first + columns.size());
    for (const std::size_t column : filled_) {
      rows.slots[first + column] = keep(members_[column].cell, rows);
    }
    return true;
  }

  Cell& cell_for(std::string_view key) {
    // Most lines have the keys of the first, in the same order.
    std::size_t column = filled_.size();
    if (column >= columns.size() || columns[column] != key) column = column_of(key);
    Member& member = members_[column];
    if (member.line == lines_.number()) throw BadRow("the key " + quote(key) + " is given twice");
    member.line = lines_.number();
    member.cell.type = Cell::Type::missing;
    filled_.push_back(column);
    return member.cell;
  }

  std::size_t column_of(std::string_view key) {
    if (const auto found = index_.find(key); found != index_.end()) return found->second;
    if (columns.size() == column_limit) {
      lines_.refuse(lines_.number(), fmt::format("the file has more than {} keys", column_limit));
    }
    if (key.size() > 1024) throw BadRow("the key " + quote(key) + " is too long to name a channel");
    index_.emplace(key, columns.size());
    columns.emplace_back(key);
    members_.emplace_back();
    return columns.size() - 1;
  }

  RowChunk::Slot keep(Cell& cell, RowChunk& rows) const {
    const Cell::Type type = cell.type;
    if (cell.is_array()) {
      rows.array_bytes += sizeof(Cell) + cell.numbers.size() * sizeof(double);
      for (const std::string& item : cell.strings)
        rows.array_bytes += sizeof(std::string) + item.size();
      rows.arrays.push_back(std::move(cell));
      return {static_cast<std::uint32_t>(rows.arrays.size() - 1), 0, type};
    }
    const auto& words = options_.missing;
    if (type == Cell::Type::missing || std::count(words.begin(), words.end(), cell.text) > 0) {
      return {};
    }
    const auto at = static_cast<std::uint32_t>(rows.text.size());
    rows.text += cell.text;
    return {at, static_cast<std::uint32_t>(cell.text.size()), type};
  }

  struct Member {
    Cell cell;
    std::uint64_t line = 0;  // The last that had it.
  };

  const ImportOptions& options_;
  JsonReader json_;
  std::map<std::string, std::size_t, std::less<>> index_;
  std::vector<Member> members_;
  std::vector<std::size_t> filled_;
};

}  // namespace

std::unique_ptr<RowReader> open_json_rows(LineReader& lines, const ImportOptions& options) {
  return std::make_unique<JsonRowReader>(lines, options);
}

}  // namespace stemdb::io
