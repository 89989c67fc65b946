#include "tests/support/scratch.h"

#include <zstd.h>

#include <cstdlib>
#include <random>

#include "tests/support/household.h"

namespace stemdb::testing {

std::filesystem::path data_file(std::string_view relative) {
  const char* folder = std::getenv("STEMDB_DATA");
  if (folder == nullptr) return {};
  const auto path = std::filesystem::path{folder} / relative;
  return std::filesystem::exists(path) ? path : std::filesystem::path{};
}

std::string noise(std::size_t size, std::uint64_t seed) {
  constexpr std::string_view letters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ012345678901";
  std::mt19937_64 random{seed};
  std::string text(size, ' ');
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < size; ++i, bits >>= 6) {
    if (i % 10 == 0) bits = random();
    text[i] = letters[bits % 64];
  }
  return text;
}

std::string all_that_is_in(const std::filesystem::path& path) {
  constexpr std::string_view magic = "\x28\xB5\x2F\xFD";
  const std::string file = read_file(path);
  std::string all = file;
  std::string piece(1 << 20, ' ');
  for (std::size_t at = file.find(magic); at != std::string::npos; at = file.find(magic, at + 1)) {
    const std::size_t length = ZSTD_findFrameCompressedSize(&file[at], file.size() - at);
    if (ZSTD_isError(length) != 0) continue;
    const std::size_t size = ZSTD_decompress(piece.data(), piece.size(), &file[at], length);
    if (ZSTD_isError(size) == 0) all.append(piece, 0, size);
  }
  return all;
}

bool long_tests() { return std::getenv("STEMDB_LONG_TESTS") != nullptr; }

}  // namespace stemdb::testing
