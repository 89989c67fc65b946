#include "io/text/input.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "io/text/text.h"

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
    const std::size_t got = read_some({out.data() + start + filled, count - filled});
    if (got == 0) break;
    filled += got;
  }
  out.resize(start + filled);
  XXH3_128bits_update(&hash_->state, out.data() + start, filled);
  bytes_read_ += filled;
  return filled > 0;
}

void Input::check_for_damage() {
  for (std::string bytes; read(bytes, std::size_t{1} << 20) && decompressor_;) bytes.clear();
}

std::size_t Input::read_some(std::span<char> out) {
  if (!std::exchange(has_begun_, true)) {
    while (Decompressor::is_undecided(unused_) && read_ahead()) {
    }
    decompressor_ = Decompressor::for_start(unused_);
  }
  if (!decompressor_) {
    if (unused_.empty()) return read_descriptor(out);
    const std::size_t count = unused_.copy(out.data(), out.size());
    unused_.remove_prefix(count);
    return count;
  }
  do {
    try {
      if (const std::size_t count = decompressor_->unpack(unused_, out)) return count;
    } catch (const std::runtime_error& damage) {
      refuse(name_ + ": the compressed data is damaged: " + damage.what());
    }
  } while (!unused_.empty() || read_ahead());
  if (decompressor_->is_inside_member) refuse(name_ + ": the compressed data is cut short");
  return 0;
}

bool Input::read_ahead() {
  const std::size_t kept = unused_.size();
  ahead_.erase(0, ahead_.size() - kept);
  ahead_.resize(std::size_t{64} << 10);
  ahead_.resize(kept + read_descriptor(std::span{ahead_}.subspan(kept)));
  unused_ = ahead_;
  return ahead_.size() > kept;
}

std::size_t Input::read_descriptor(std::span<char> out) {
  while (true) {
    await();
    const ssize_t got = ::read(descriptor_, out.data(), out.size());
    if (got >= 0) return static_cast<std::size_t>(got);
    if (errno != EINTR && !(errno == EAGAIN && pace_.on_idle)) fail();
  }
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
