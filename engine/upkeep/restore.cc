// Reads an archive line by line into a new store, which takes its name only once it checks out.
#include <array>
#include <istream>

#include "engine/upkeep/new_store.h"
#include "engine/upkeep/restorer.h"
#include "engine/values/refusal.h"

namespace stemdb::engine::upkeep {
namespace {

constexpr std::size_t first_line_bytes = 256;

class LineSource {
 public:
  explicit LineSource(std::istream& input) : input_(input) {}

  /// Empty at the end. It passes over blank lines, and a carriage return before a line feed.
  std::optional<Line> next(std::size_t limit = limits::archive_line_bytes) {
    sum_before_ = sum_;
    do {
      if (!read_line(limit)) return std::nullopt;
      if (number_ == 1 && text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
      if (text_.ends_with('\r')) text_.pop_back();
    } while (text_.empty());
    sum_.add(text_);
    return parse_line(text_);
  }

  [[nodiscard]] std::uint64_t number() const { return number_; }
  /// Of the lines before the last one read.
  [[nodiscard]] std::string checksum() const { return sum_before_.text(); }

 private:
  bool read_line(std::size_t limit) {
    ++number_;
    text_.clear();
    while (true) {
      input_.getline(piece_.data(), static_cast<std::streamsize>(piece_.size()));
      if (input_.bad()) throw Error(ErrorCode::io, "the archive cannot be read");
      const bool ended = input_.good();
      const std::size_t count = input_.gcount() - (ended ? 1 : 0);
      if (text_.size() + count > limit) refuse("the line has more than {} bytes", limit);
      text_.append(piece_.data(), count);
      if (ended) return true;
      if (input_.eof() || count == 0) return !text_.empty();
      input_.clear();
    }
  }

  std::istream& input_;
  std::array<char, 4096> piece_{};
  std::string text_;
  std::uint64_t number_ = 0;
  LineSum sum_;
  LineSum sum_before_;
};

void read_start(LineSource& lines) {
  std::optional<Line> line;
  try {
    line = lines.next(first_line_bytes);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_argument) throw;
  }
  const auto* start = line ? std::get_if<StartLine>(&*line) : nullptr;
  if (start == nullptr) {
    refuse(
        "this is not an archive, which is UTF-8 and starts with {}; 'stemdb dump --all' makes "
        "one, and 'stemdb import' reads plain events",
        format_line(StartLine{}));
  }
  if (start->version != archive_version) {
    throw Error(ErrorCode::unsupported_format,
                fmt::format("the archive has version {}, and this release of stemdb reads version "
                            "{}; upgrade stemdb",
                            start->version, archive_version));
  }
}

Line next_of(LineSource& lines) {
  auto line = lines.next();
  if (!line) refuse("the archive stops before its end line, so it is incomplete");
  return std::move(*line);
}

void fill(LineSource& lines, const std::filesystem::path& target, std::unique_ptr<NewStore>& made) {
  const Line second = next_of(lines);
  const auto* store = std::get_if<StoreLine>(&second);
  if (store == nullptr) refuse("expected the 'store' line");
  made = std::make_unique<NewStore>(target, Database::catalog_for(store->schema));
  Restorer restorer{made->draft(), *store};
  Line line = next_of(lines);
  for (; !std::holds_alternative<EndLine>(line); line = next_of(lines)) {
    restorer.add(std::move(line));
  }
  if (std::get<EndLine>(line).checksum.value_or(lines.checksum()) != lines.checksum()) {
    refuse("the archive fails its checksum; if it was edited on purpose, end it with {}",
           format_line(EndLine{}));
  }
  restorer.finish();
  if (lines.next()) refuse("the archive goes on after its end line");
}

}  // namespace
}  // namespace stemdb::engine::upkeep

namespace stemdb {

Contents restore(std::istream& archive, const std::filesystem::path& target) {
  using namespace engine::upkeep;
  expect_unused(target);
  storage::sync_folder_of(target);  // A missing folder is no fault of the archive.
  LineSource lines{archive};
  read_start(lines);
  std::unique_ptr<NewStore> made;
  try {
    fill(lines, target, made);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_argument && error.code() != ErrorCode::not_found &&
        error.code() != ErrorCode::damaged) {
      throw;
    }
    engine::refuse("line {} of the archive: {}", lines.number(), error.what());
  }
  made->commit();
  const Findings findings = check(made->file().file().path());
  if (!findings.faults.empty()) {
    engine::refuse("the lines of the archive disagree: {}", findings.faults.front().what);
  }
  made->publish();
  return findings.contents;
}

}  // namespace stemdb
