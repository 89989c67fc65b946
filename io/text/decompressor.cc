#include "io/text/decompressor.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace stemdb::io {
namespace {

// gzip, zstd, and the skippable frame with which pzstd starts.
constexpr std::array<std::string_view, 3> signatures{"\x1F\x8B", "\x28\xB5\x2F\xFD", "P*M\x18"};

class Gzip final : public Decompressor {
 public:
  Gzip() {
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc{};
  }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;
  ~Gzip() override { inflateEnd(&stream_); }

  std::size_t unpack(std::string_view& in, std::span<char> out) override {
    if (!is_inside_member) {
      // Zeros may pad a file to whole blocks.
      in.remove_prefix(std::min(in.find_first_not_of('\0'), in.size()));
      if (in.empty()) return 0;
      inflateReset(&stream_);
    }
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.avail_in = static_cast<uInt>(in.size());
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = static_cast<uInt>(out.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
      throw std::runtime_error(stream_.msg != nullptr ? stream_.msg : zError(status));
    is_inside_member = status != Z_STREAM_END;
    in.remove_prefix(in.size() - stream_.avail_in);
    return out.size() - stream_.avail_out;
  }

 private:
  z_stream stream_{};
};

class Zstd final : public Decompressor {
 public:
  Zstd() {
    if (!context_) throw std::bad_alloc{};
  }

  std::size_t unpack(std::string_view& in, std::span<char> out) override {
    if (in.empty() && !is_inside_member) return 0;
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context_.get(), &to, &from);
    if (ZSTD_isError(status) != 0) throw std::runtime_error(ZSTD_getErrorName(status));
    is_inside_member = status != 0;
    in.remove_prefix(from.pos);
    return to.pos;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(),
                                                                   ZSTD_freeDCtx};
};

}  // namespace

std::unique_ptr<Decompressor> Decompressor::for_start(std::string_view bytes) {
  const auto* found =
      std::ranges::find_if(signatures, [&](auto each) { return bytes.starts_with(each); });
  if (found == signatures.end()) return nullptr;
  if (found == signatures.begin()) return std::make_unique<Gzip>();
  return std::make_unique<Zstd>();
}

bool Decompressor::is_undecided(std::string_view bytes) {
  return std::ranges::any_of(
      signatures, [&](auto each) { return bytes.size() < each.size() && each.starts_with(bytes); });
}

}  // namespace stemdb::io
