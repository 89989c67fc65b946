#include "engine/syntax/written_time.h"

#include <array>

#include "query/source/refusal.h"

namespace stemdb::syntax {
namespace {

using std::chrono::hours;
using std::chrono::minutes;
using std::chrono::seconds;

constexpr std::array<std::string_view, 12> month_names{
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> day_names{"monday", "tuesday",  "wednesday", "thursday",
                                                    "friday", "saturday", "sunday"};

// Each call that succeeds moves past what it read.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : at_(text.data()), end_(at_ + text.size()) {}

  [[nodiscard]] bool done() const { return at_ == end_; }
  [[nodiscard]] char peek() const { return done() ? '\0' : *at_; }
  [[nodiscard]] bool at_digit() const { return peek() >= '0' && peek() <= '9'; }

  bool take(char wanted) {
    if (done() || *at_ != wanted) return false;
    ++at_;
    return true;
  }

  bool take_all(std::string_view wanted) {
    if (!std::string_view{at_, end_}.starts_with(wanted)) return false;
    at_ += wanted.size();
    return true;
  }

  void skip_spaces() {
    while (take(' ') || take('\t') || take_all("\u202F") || take_all("\u00A0")) {
    }
  }

  // Returns how many digits it read.
  int digits(int most, int& value) {
    int count = 0;
    for (value = 0; count < most && at_digit(); ++count) value = value * 10 + (*at_++ - '0');
    return count;
  }

  // `lower` is matched in either case.
  bool word(std::string_view lower) {
    if (static_cast<std::size_t>(end_ - at_) < lower.size()) return false;
    for (std::size_t i = 0; i < lower.size(); ++i) {
      if ((at_[i] | 0x20) != lower[i]) return false;
    }
    at_ += lower.size();
    return true;
  }

  // The place, from 1, of a name written in full or as three or four letters; 0 if there is none.
  template <std::size_t N>
  int name(const std::array<std::string_view, N>& names) {
    if (at_digit()) return 0;
    for (std::size_t i = 0; i < N; ++i) {
      // "Sept" and "Tues" are as usual as "Sep" and "Tue".
      if (word(names[i]) || word(names[i].substr(0, 4)) || word(names[i].substr(0, 3))) {
        return static_cast<int>(i) + 1;
      }
    }
    return 0;
  }

 private:
  const char* at_;
  const char* end_;
};

bool scan_date(Scanner& in, WrittenTime& out) {
  if (in.name(day_names) != 0) {
    in.take(',');
    in.skip_spaces();
  }
  out.month = in.name(month_names);
  if (out.month != 0) {
    in.skip_spaces();
    if (in.digits(2, out.day) == 0) return false;
    in.take(',');
    return in.take(' ') && in.digits(4, out.year) == 4;
  }
  int first = 0;
  const int width = in.digits(4, first);
  if (width == 4 && in.at_digit()) {  // 20170102T080000
    out.year = first;
    return in.digits(2, out.month) == 2 && in.digits(2, out.day) == 2 && in.peek() == 'T';
  }
  const char mark = in.peek();
  if (width == 0 || width == 3 || (mark != '-' && mark != '/' && mark != '.' && mark != ' ')) {
    return false;
  }
  in.take(mark);
  out.month = in.name(month_names);
  const bool named = out.month != 0;
  if (!named && (mark == ' ' || in.digits(2, out.month) == 0)) return false;
  if (!in.take(mark)) return false;
  if (width == 4) {
    out.year = first;
    return in.digits(2, out.day) != 0;
  }
  out.day = first;
  out.dotted = !named && mark == '.';
  if (!named && mark != '.') {
    out.shape.needs_order = true;
    if (out.day > 12 && out.month <= 12) out.shape.order = DateOrder::day_first;
    if (out.month > 12 && out.day <= 12) out.shape.order = DateOrder::month_first;
  }
  return in.digits(4, out.year) == 4 && !in.at_digit();
}

bool scan_clock(Scanner& in, bool may_omit_colons, Duration& out, bool is_elapsed = false) {
  int hour = 0;
  int minute = 0;
  int second = 0;
  int micros = 0;
  if (in.digits(is_elapsed ? 4 : 2, hour) == 0) return false;
  const bool colons = in.take(':');
  if ((!colons && !may_omit_colons) || in.digits(2, minute) != 2) return false;
  if (colons ? in.take(':') : in.at_digit()) {
    if (in.digits(2, second) != 2) return false;
    if (in.take('.') || in.take(',')) {
      int width = in.digits(6, micros);
      if (width == 0) return false;
      for (; width < 6; ++width) micros *= 10;
      while (in.at_digit()) in.take(in.peek());
    }
  }
  in.skip_spaces();
  if (const bool afternoon = in.word("pm"); afternoon || in.word("am")) {
    if (hour < 1 || hour > 12) return false;
    hour = hour % 12 + (afternoon ? 12 : 0);
  }
  out = hours{hour} + minutes{minute} + seconds{second} + Duration{micros};
  return minute < 60 && second <= 60 && (is_elapsed || out <= hours{24});
}

bool scan_offset(Scanner& in, Duration& out) {
  if (in.word("z")) return true;
  const bool named = in.word("utc") || in.word("gmt");
  const bool west = in.take('-');
  if (!west && !in.take('+')) return named;
  int hour = 0;
  int minute = 0;
  if (in.digits(2, hour) == 0) return false;
  if ((in.take(':') || in.at_digit()) && in.digits(2, minute) != 2) return false;
  out = (hours{hour} + minutes{minute}) * (west ? -1 : 1);
  if (in.word(" utc") && out != Duration{}) return false;
  return hour < 24 && minute < 60;
}

}  // namespace

std::optional<WrittenTime> scan_time(std::string_view text) {
  Scanner in{text};
  in.skip_spaces();
  const Scanner start = in;
  WrittenTime time;
  bool iso = false;
  if (scan_date(in, time)) {
    time.shape.date = true;
    iso = in.word("t");
    if (!iso) in.take(',');
    in.skip_spaces();
    if (in.done() && !iso) return time;
  } else {
    in = start;
    time = {};
  }
  if (!scan_clock(in, iso, time.clock)) return {};
  time.shape.clock = true;
  in.skip_spaces();
  if (in.done()) return time;
  time.shape.offset = true;
  if (!scan_offset(in, time.offset)) return {};
  in.skip_spaces();
  if (!in.done()) return {};
  return time;
}

std::optional<WrittenTime> scan_elapsed(std::string_view text) {
  Scanner in{text};
  WrittenTime time{.shape = {.clock = true}};
  return scan_clock(in, false, time.clock, true) && in.done() ? std::optional{time} : std::nullopt;
}

}  // namespace stemdb::syntax

namespace stemdb {

TimeShape shape_of_time(std::string_view text, std::string_view format) {
  const auto time = syntax::scan_time(text, format);
  return time ? time->shape : TimeShape{};
}

Duration parse_clock(std::string_view text) {
  const auto time = syntax::scan_time(text);
  if (!time || time->shape.date || time->shape.offset) {
    query::refuse_text(text, "is not a clock time such as 08:00 or 22:30:15");
  }
  return time->clock;
}

}  // namespace stemdb
