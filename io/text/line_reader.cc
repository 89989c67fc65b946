#include "io/text/line_reader.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "io/text/cell.h"
#include "io/text/text.h"

namespace stemdb::io {
namespace {

constexpr std::size_t read_bytes = std::size_t{256} << 10;
constexpr auto npos = std::string_view::npos;

// Empty if there is none.
std::string fault_of_line(std::string_view line) {
  if (line.size() > line_bytes_limit)
    return fmt::format("the line is longer than {} MiB", line_bytes_limit >> 20);
  if (simdjson::validate_utf8(line)) return {};
  return not_utf8;
}

}  // namespace

LineReader::LineReader(const std::string& path, std::string encoding, Pace pace)
    : input_(path, std::move(pace)) {
  const auto shows_ending = [&] {
    return text_.find('\n') != npos || text_.find('\r') < text_.size() - 1;
  };
  while (input_.read(text_, read_bytes) && text_.size() < read_bytes && !shows_ending()) {
  }
  if (text_.starts_with("PK\x03\x04") ||
      text_.starts_with("\xFD"
                        "7zXZ") ||
      text_.find("1AY&SY") == 4 || text_.find("ustar") == 257) {
    refuse(1,
           "this is a workbook, or is packed otherwise than by gzip or zstd alone; unpack it, or "
           "save it as CSV");
  }
  if (encoding.empty() && (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF"))) {
    encoding = "UTF-16";
  }
  if (!encoding.empty()) {
    iconv_t decoder = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(decoder) == -1) {
      io::refuse("unknown encoding " + quote(encoding) + "; `iconv -l` lists them");
    }
    decoder_.reset(decoder);
    undecoded_.swap(text_);
    decode();
  }
  if (text_.starts_with("\xEF\xBB\xBF")) at_ = 3;
  if (text_.find('\n') == npos && text_.find('\r') < text_.size() - 1) ending_ = '\r';
  if (text_.find('\0') < text_.find(ending_)) {
    refuse(1, "this is not UTF-8 text; name its encoding, such as --encoding utf-16" +
                  std::string{text_[0] == 0 ? "be" : "le"});
  }
}

void LineReader::decode() {
  const std::size_t start = text_.size();
  char* from = undecoded_.data();
  std::size_t left = undecoded_.size();
  std::size_t room = 4 * left;
  text_.resize(start + room);
  char* to = text_.data() + start;
  const bool stopped = iconv(decoder_.get(), &from, &left, &to, &room) == static_cast<size_t>(-1);
  const bool invalid = stopped && errno == EILSEQ;
  text_.resize(text_.size() - room);
  undecoded_.erase(0, undecoded_.size() - left);
  if (invalid) {
    refuse(number_ + 1 + std::count(text_.begin() + at_, text_.end(), ending_),
           "the text is not valid in its encoding; name the right one with --encoding");
  }
}

bool LineReader::fill() {
  text_.erase(0, at_);
  at_ = 0;
  if (!decoder_) return input_.read(text_, read_bytes);
  const bool more = input_.read(undecoded_, read_bytes);
  if (!more && !undecoded_.empty()) refuse(number_ + 1, "the file ends inside a character");
  decode();
  return more;
}

bool LineReader::would_wait() const { return input_.is_live() && text_.find(ending_, at_) == npos; }

std::optional<std::string_view> LineReader::next() {
  std::size_t end = text_.find(ending_, at_);
  while (end == npos) {
    const std::size_t searched = text_.size() - at_;
    if (searched > line_bytes_limit || !fill()) break;
    end = text_.find(ending_, searched);
  }
  const auto line = std::string_view{text_}.substr(at_, end == npos ? npos : end + 1 - at_);
  if (line.empty()) return {};
  at_ += line.size();
  ++number_;
  if (const std::string fault = fault_of_line(line); !fault.empty()) {
    if (input_.is_live()) throw BadRow(fault);
    refuse(number_, fault);
  }
  unended_bytes_ = end == npos ? without_ending(line).size() : 0;
  if (number_ == measured_line_) measured_bytes_ = without_ending(line).size();
  return line;
}

std::string_view LineReader::peek(std::size_t least) {
  while (text_.size() - at_ < least && fill()) {
  }
  return std::string_view{text_}.substr(at_);
}

std::optional<std::uint64_t> LineReader::offset() const {
  return decoder_ ? std::nullopt : std::optional{input_.bytes_read() - (text_.size() - at_)};
}

std::vector<std::string_view> LineReader::head(std::size_t least, bool past_comments) {
  constexpr std::size_t most_lines = 200;
  constexpr std::size_t enough_lines = 20;
  std::vector<std::size_t> ends;
  std::size_t comments = 0;  // At the start, where they do not count.
  for (std::size_t start = 0, searched = 0; ends.size() - comments < most_lines + least;) {
    const auto text = peek(0);
    if (const std::size_t end = text.find(ending_, searched); end != npos) {
      comments += comments == ends.size() && text[start] == '#' ? 1 : 0;
      ends.push_back(start = searched = end + 1);
      continue;
    }
    searched = text.size();
    const bool has_least = ends.size() >= least && !(past_comments && comments == ends.size());
    const bool has_enough = ends.size() - comments >= enough_lines;
    if (has_least && (has_enough || (input_.is_live() && input_.is_idle()))) break;
    if (searched <= line_bytes_limit && fill()) continue;
    if (searched > start &&
        (searched <= line_bytes_limit || searched - start > line_bytes_limit || ends.empty()))
      ends.push_back(searched);
    break;
  }
  std::vector<std::string_view> lines;
  std::size_t start = 0;
  for (const std::size_t end : ends) {
    lines.push_back(peek(0).substr(start, end - start));
    start = end;
    if (const std::string fault = fault_of_line(lines.back()); !fault.empty()) {
      if (!input_.is_live()) refuse(lines.size(), fault);
      lines.back() = "\n";
    }
  }
  return lines;
}

void LineReader::refuse(std::uint64_t line, std::string_view cause) const {
  io::refuse(fmt::format("{}, line {}: {}", input_.name(), line, cause));
}

std::string read_small_file(const std::string& path) {
  LineReader lines{path};
  std::string text;
  while (const auto line = lines.next()) {
    if ((text += *line).size() > line_bytes_limit) {
      lines.refuse(lines.number(),
                   fmt::format("the file is larger than {} MiB", line_bytes_limit >> 20));
    }
  }
  return text;
}

}  // namespace stemdb::io
