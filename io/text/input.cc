#include "io/text/input.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "stemdb/error.h"

#define XXH_INLINE_ALL
#ifndef NDEBUG
#define XXH_NO_INLINE_HINTS 1  // g++ cannot honour them at -Og.
#endif
#include <xxhash.h>

namespace stemdb::io {

struct Input::Hash {
  XXH3_state_t state{};
};

Input::Input(const std::string& path, Pace pace)
    : name_(path == "-" ? "standard input" : path),
      pace_(std::move(pace)),
      hash_(std::make_unique<Hash>()),
      // Opening a named pipe would wait for its writer. Unlike that, await() can be interrupted.
      descriptor_(path == "-" ? ::dup(STDIN_FILENO)
                              : ::open(path.c_str(),
                                       O_RDONLY | O_CLOEXEC | (pace_.live ? O_NONBLOCK : 0))) {
  if (descriptor_ < 0) fail();
  XXH3_128bits_reset(&hash_->state);
}

Input::~Input() { ::close(descriptor_); }

bool Input::read(std::string& out, std::size_t count) {
  const std::size_t start = out.size();
  out.resize(start + count);
  std::size_t filled = 0;
  while (filled < (pace_.live ? 1 : count)) {
    await();
    const ssize_t got = ::read(descriptor_, out.data() + start + filled, count - filled);
    if (got == 0) break;
    if (got > 0) {
      filled += static_cast<std::size_t>(got);
    } else if (errno != EINTR && !(errno == EAGAIN && pace_.on_idle)) {
      fail();
    }
  }
  out.resize(start + filled);
  XXH3_128bits_update(&hash_->state, out.data() + start, filled);
  bytes_read_ += filled;
  return filled > 0;
}

void Input::await() {
  if (!pace_.on_idle) return;
  const auto present = std::chrono::steady_clock::now();
  if (pace_.live && present - last_call_ > std::chrono::milliseconds{100}) {
    last_call_ = present;
    pace_.on_idle();
  }
  while (is_idle(100)) pace_.on_idle();
}

bool Input::is_idle(int milliseconds) const {
  pollfd ready{descriptor_, POLLIN, 0};
  return ::poll(&ready, 1, milliseconds) <= 0;
}

void Input::fail() const {
  const int cause = errno;
  throw Error(cause == ENOENT ? ErrorCode::not_found : ErrorCode::io,
              name_ + ": " + std::generic_category().message(cause));
}

std::string Input::fingerprint() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(&hash_->state);
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

bool can_be_read_again(const std::string& path) {
  std::error_code ignored;
  return path != "-" && std::filesystem::is_regular_file(path, ignored);
}

}  // namespace stemdb::io
