#include "tools/output/console.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include "io/text/text.h"

namespace stemdb::tools {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{64} << 10;

std::string pending;
bool progress_shown = false;

// Returns errno, or 0.
int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd ready{descriptor, POLLOUT, 0};
      ::poll(&ready, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

std::string printable_lines(std::string_view text) {
  std::string result;
  io::for_each_part(text, "\n",
                    [&](std::string_view line) { result += io::printable(line) + '\n'; });
  result.pop_back();
  return result;
}

void clear_progress() {
  if (std::exchange(progress_shown, false)) write_all(STDERR_FILENO, "\r\x1b[K");
}

}  // namespace

void print(std::string_view text) {
  static const bool terminal = ::isatty(STDOUT_FILENO) != 0;
  if (terminal) {
    pending += printable_lines(text);
  } else {
    pending += text;
  }
  if (terminal || pending.size() >= buffer_bytes) flush_output();
}

void flush_output() {
  clear_progress();
  const int error = write_all(STDOUT_FILENO, pending);
  pending.clear();
  if (error == EPIPE) throw ClosedPipe{};
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot write to standard output");
  }
}

void notice(std::string_view message) { notice_lines("stemdb: " + io::printable(message) + '\n'); }

void notice_lines(std::string_view lines) {
  flush_output();
  write_all(STDERR_FILENO, printable_lines(lines));
}

void report_failure(std::string_view message) noexcept {
  write_all(STDOUT_FILENO, pending);
  pending.clear();
  clear_progress();
  write_all(STDERR_FILENO, "stemdb: " + io::printable(message) + '\n');
}

Progress::~Progress() { clear_progress(); }

void Progress::show(std::string_view status) {
  static const bool terminal = ::isatty(STDERR_FILENO) != 0;
  const auto time = std::chrono::steady_clock::now();
  if (time - last_ < std::chrono::milliseconds{terminal ? 200 : 10'000}) return;
  last_ = time;
  if (!terminal) return notice(status);
  write_all(STDERR_FILENO, "\r" + io::printable(status) + "\x1b[K");
  progress_shown = true;
}

}  // namespace stemdb::tools
