// Replaces part of an archive that holds every kind of line, and restores it. The input is an
// offset in three bytes, a count of bytes to remove, and the text to put there.
#include <sstream>

#include "stemdb/error.h"
#include "stemdb/upkeep.h"
#include "tests/support/household.h"
#include "tests/support/scratch.h"

using namespace stemdb;

namespace {

// With few events, and no checksum.
std::string short_archive(const std::filesystem::path& path) {
  testing::make_household(path);
  {
    Store store = Store::open(path);
    const Time start = testing::household_day(2) + std::chrono::hours{9};
    delete_events(store, {.selection = Selection{{start, latest_time}}});
  }
  std::string archive;
  write_archive(path, [&](std::string_view line) {
    archive += line.starts_with("{\"end\"") ? "{\"end\":{}}" : line;
  });
  return archive;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const testing::Scratch scratch;
  static const std::string archive = short_archive(scratch / "source.stem");
  if (size < 4) return 0;
  std::istringstream input{std::string{archive}.replace(
      (data[0] << 16 | data[1] << 8 | data[2]) % archive.size(), data[3] % 32,
      reinterpret_cast<const char*>(data + 4), size - 4)};
  try {
    restore(input, scratch / "s.stem");
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_argument &&
        error.code() != ErrorCode::unsupported_format) {
      throw;
    }
    return 0;
  }
  testing::picture_of(scratch / "s.stem");
  Store::destroy(scratch / "s.stem");
  return 0;
}
