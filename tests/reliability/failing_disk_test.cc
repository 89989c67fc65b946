// Writes and syncs that fail, and power cuts that lose whatever was not synced.
#include <fcntl.h>
#include <sys/stat.h>

#include <map>
#include <random>
#include <utility>

#include "tests/reliability/disk.h"
#include "tests/reliability/operations.h"
#include "tests/reliability/soundness.h"

namespace stemdb::testing {
namespace {

using Kind = DiskCall::Kind;

struct stat status_of(int descriptor) {
  struct stat status {};
  fstat(descriptor, &status);
  return status;
}

// False if the operation makes fewer calls. A write that fails may still have reached the file.
bool fail_call(const Operation& operation, int failing, int error, bool written_anyway) {
  INFO(operation.name, ", call ", failing, ", errno ", error, ", written ", written_anyway);
  const Scratch scratch;
  const auto path = scratch / "s.stem";
  operation.prepare(path);
  int calls = 0;
  bool has_name = false;
  bool threw = false;
  try {
    const DiskWatch watch{[&](const DiskCall& call, const auto& perform) {
      const bool fails = calls++ == failing;
      if (!fails || (written_anyway && call.kind == Kind::write)) perform();
      has_name = has_name || (!fails && call.kind == Kind::rename);
      return fails ? error : 0;
    }};
    operation.run(path);
  } catch (const Error& refusal) {
    threw = true;
    REQUIRE(refusal.code() == (error == ENOSPC ? ErrorCode::no_space : ErrorCode::io));
  }
  REQUIRE_FALSE(std::filesystem::exists(path.string() + ".stemdb-partial"));
  // Once a new file has its name, an error means only that the name may not survive a power cut.
  REQUIRE(state_of(path) == (threw && !has_name ? operation.before : operation.after));
  if (threw && !has_name) {
    operation.run(path);
    REQUIRE(state_of(path) == operation.after);
  }
  return calls > failing;
}

TEST_CASE("whichever write or sync fails, nothing changes, and the next attempt works") {
  int failures = 0;
  for (const Operation& operation : operations()) {
    int call = 0;
    for (; fail_call(operation, call, EIO, true); ++call, ++failures) {
      if (long_tests()) failures += fail_call(operation, call, ENOSPC, false) ? 1 : 0;
    }
    CHECK(call >= 3);
  }
  for (int call = 0; fail_call(staged_import(), call, ENOSPC, false); ++failures) {
    call += long_tests() ? 1 : 25;
  }
  if (long_tests()) MESSAGE(failures, " failures");
}

// What the platter holds: each file as of its last sync, and the name as of its folder's.
class Platter {
 public:
  explicit Platter(std::filesystem::path path) : path_(std::move(path)), named_(inode()) {
    if (named_ != 0) files_[named_].synced = read_file(path_);
  }

  void note(const DiskCall& call) {
    if (call.kind == Kind::rename || call.kind == Kind::allocate) return;
    const struct stat status = status_of(call.descriptor);
    File& file = files_[status.st_ino];
    if (S_ISDIR(status.st_mode)) {
      named_ = inode();
    } else if (call.kind == Kind::sync) {
      for (const auto& [offset, bytes] : std::exchange(file.cached, {})) {
        overwrite(file.synced, offset, bytes);
      }
    } else if ((fcntl(call.descriptor, F_GETFL) & O_DSYNC) != 0) {
      overwrite(file.synced, call.offset, call.bytes);
    } else {
      for (std::size_t at = 0; at < call.bytes.size(); at += sector) {
        file.cached.emplace_back(call.offset + at, call.bytes.substr(at, sector));
      }
    }
  }

  /// Each unsynced sector, and an unsynced name, survives with that chance. Empty for no file.
  std::optional<std::string> cut_power(double chance, std::mt19937& random) {
    std::bernoulli_distribution survives{chance};
    const ino_t found = survives(random) ? inode() : named_;
    if (found == 0) return std::nullopt;
    std::string image = files_[found].synced;
    for (const auto& [offset, bytes] : files_[found].cached) {
      if (survives(random)) overwrite(image, offset, bytes);
    }
    return image;
  }

 private:
  static constexpr std::size_t sector = 512;

  struct File {
    std::string synced;
    std::vector<std::pair<std::size_t, std::string>> cached;
  };

  static void overwrite(std::string& image, std::size_t offset, std::string_view bytes) {
    image.resize(std::max(image.size(), offset + bytes.size()));
    image.replace(offset, bytes.size(), bytes);
  }

  [[nodiscard]] ino_t inode() const {
    struct stat status {};
    return stat(path_.c_str(), &status) == 0 ? status.st_ino : 0;
  }

  std::filesystem::path path_;
  ino_t named_;
  std::map<ino_t, File> files_;
};

TEST_CASE("a power cut keeps what was acknowledged, and nothing half done") {
  const Scratch scratch;
  const Scratch restarted;
  const auto path = scratch / "s.stem";
  const auto state_after = [&](const std::optional<std::string>& image) {
    if (image) write_file(restarted / "s.stem", *image);
    return image ? state_of(restarted / "s.stem") : "absent";
  };
  std::mt19937 random{2};
  std::size_t cuts = 0;
  for (const Operation& operation : operations()) {
    CAPTURE(operation.name);
    operation.prepare(path);
    Platter platter{path};
    std::vector<std::optional<std::string>> images;
    {
      const DiskWatch watch{[&](const DiskCall& call, const auto& perform) {
        perform();
        platter.note(call);
        for (int i = 0; i < (long_tests() ? 10 : 1); ++i) {
          images.push_back(platter.cut_power(i == 0 ? 0.5 : i / 10.0, random));
        }
        return 0;
      }};
      operation.run(path);
    }
    REQUIRE(images.size() >= 3);
    for (const auto& image : images) {
      const std::string state = state_after(image);
      REQUIRE((state == operation.before || state == operation.after));
    }
    REQUIRE(state_after(platter.cut_power(0, random)) == operation.after);
    cuts += images.size() + 1;
  }
  if (long_tests()) MESSAGE(cuts, " power cuts");
}

}  // namespace
}  // namespace stemdb::testing
