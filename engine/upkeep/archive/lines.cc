#include "engine/upkeep/archive/lines.h"

#include <istream>

#include "stemdb/upkeep.h"
#include "storage/system/bytes.h"

namespace stemdb::engine::upkeep {
namespace {

constexpr std::uint32_t archive_version = 1;
constexpr std::size_t first_line_bytes = 256;
constexpr int max_depth = 16;

struct StartLine {
  std::uint32_t version = archive_version;
};
void members(StartLine& x, auto& member) { member("version", x.version); }

struct EndLine {
  std::optional<std::string> checksum{};
};
void members(EndLine& x, auto& member) { member("checksum", x.checksum); }

std::string checksum_text(std::uint64_t sum) { return fmt::format("{:016x}", sum); }

// Before parsing, which takes memory many times the size of the text.
void expect_within_limits(std::string_view text) {
  if (text.size() > limits::archive_line_bytes) {
    refuse("a line of an archive has at most {} bytes", limits::archive_line_bytes);
  }
  int depth = 0;
  std::size_t values = 1;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > max_depth) {
      refuse("JSON is nested more than {} deep", max_depth);
    }
    if ((c == ',' || c == '[' || c == '{') && ++values > limits::archive_line_values) {
      refuse("a line of an archive has at most {} values", limits::archive_line_values);
    }
  }
}

}  // namespace

ArchiveWriter::ArchiveWriter(std::function<void(std::string_view)> write)
    : write_(std::move(write)) {
  put("stemdb_archive", StartLine{});
}

void ArchiveWriter::put_json(std::string_view kind, Json content) {
  Json line;
  line[kind] = std::move(content);
  std::string text;
  try {
    text = line.dump();
  } catch (const Json::exception& error) {
    refuse("the store cannot be written as JSON: {}", error.what());
  }
  if (text.size() > limits::archive_line_values) expect_within_limits(text);
  sum_ += storage::checksum(storage::bytes_of(text));
  write_(text += '\n');
}

void ArchiveWriter::end() { put("end", EndLine{checksum_text(sum_)}); }

ArchiveReader::ArchiveReader(std::istream& input) : input_(input), limit_(first_line_bytes) {
  std::optional<StartLine> start;
  try {
    start = take<StartLine>("stemdb_archive");
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_argument) throw;
  }
  if (!start) {
    refuse(
        "this is not an archive, which is UTF-8 and starts with "
        "{{\"stemdb_archive\":{{\"version\":{}}}}}; 'stemdb dump --all' makes one, and "
        "'stemdb import' reads plain events",
        archive_version);
  }
  if (start->version != archive_version) {
    throw Error(ErrorCode::unsupported_format,
                fmt::format("the archive has version {}, and this release of stemdb reads version "
                            "{}; upgrade stemdb",
                            start->version, archive_version));
  }
  limit_ = limits::archive_line_bytes;
}

void ArchiveReader::end() {
  const auto last = take<EndLine>("end");
  if (!last) {
    const bool known = asked_for_.contains(line_.begin().key());
    refuse("this {}", known ? "line belongs earlier in the archive" : "is no line of an archive");
  }
  if (last->checksum && last->checksum != checksum_text(sum_)) {
    refuse("the archive fails its checksum; if it was edited on purpose, end it with {}",
           R"({"end":{}})");
  }
  if (read_line()) refuse("the archive goes on after its end line");
}

bool ArchiveReader::advance_to(std::string_view kind) {
  if (!asked_for_.contains(kind)) asked_for_.emplace(kind);
  if (taken_ && !read_line()) refuse("the archive stops before its end line, so it is incomplete");
  taken_ = line_.begin().key() == kind;
  return taken_;
}

// False at the end. It passes over blank lines, and a carriage return before a line feed.
bool ArchiveReader::read_line() {
  if (!text_.empty()) sum_ += storage::checksum(storage::bytes_of(text_));
  do {
    if (!read_text()) return false;
    if (number_ == 1 && text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
    if (text_.ends_with('\r')) text_.pop_back();
  } while (text_.empty());
  expect_within_limits(text_);
  line_ = Json::parse(text_, nullptr, false);
  if (line_.is_discarded()) refuse("not valid JSON");
  if (!line_.is_object() || line_.size() != 1) refuse("this is no line of an archive");
  return true;
}

bool ArchiveReader::read_text() {
  ++number_;
  text_.clear();
  while (true) {
    input_.getline(piece_.data(), static_cast<std::streamsize>(piece_.size()));
    if (input_.bad()) throw Error(ErrorCode::io, "the archive cannot be read");
    const bool ended = input_.good();
    const std::size_t count = input_.gcount() - (ended ? 1 : 0);
    if (text_.size() + count > limit_) refuse("the line has more than {} bytes", limit_);
    text_.append(piece_.data(), count);
    if (ended) return true;
    if (input_.eof() || count == 0) return !text_.empty();
    input_.clear();
  }
}

}  // namespace stemdb::engine::upkeep
