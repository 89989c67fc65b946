// Backups and archives hold everything, and what is not a whole archive is refused.
#include "stemdb/episodes.h"
#include "tests/reliability/soundness.h"
#include "tests/support/cli.h"

namespace stemdb::testing {
namespace {

namespace fs = std::filesystem;

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  REQUIRE(contains(text, old));
  return text.replace(text.find(old), old.size(), with);
}

std::string without_checksum(const std::string& archive) {
  return archive.substr(0, archive.rfind("{\"end\":{")) + "{\"end\":{}}\n";
}

TEST_CASE_FIXTURE(Household, "a restored store recalls, and goes on learning, as the original") {
  const std::string archive = archive_of(path);
  CHECK(restore_text(archive, other) == check(path).contents);
  CHECK(archive_of(other) == archive);
  CHECK(fs::status(other).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  for (const auto& each : {path, other}) {
    Store store = Store::open(each);
    store.append(household_events(8, 4));
    Episodes{store}.consolidate();
  }
  CHECK(picture_of(other) == picture_of(path));
}

TEST_CASE_FIXTURE(Household, "an archive survives an editor's BOM, line endings and blank lines") {
  std::string saved = "\xEF\xBB\xBF";
  for (const char c : archive_of(path)) saved += c == '\n' ? "\r\n" : std::string(1, c);
  restore_text(saved + "\r\n", other);
  CHECK(picture_of(other) == picture_of(path));
}

TEST_CASE_FIXTURE(Household, "an archive that is cut, altered or inconsistent makes no store") {
  const std::string archive = archive_of(path);
  const std::string open = without_checksum(archive);
  const auto refused = [&](const std::string& text, const std::string& message,
                           ErrorCode code = ErrorCode::invalid_argument) {
    check_refused(code, message, [&] { restore_text(text, other); });
    CHECK(std::distance(fs::directory_iterator{scratch / ""}, {}) == 2);
  };
  refused("", "not an archive");
  refused(household_bytes(), "not an archive");
  refused(archive.substr(0, archive.rfind("{\"end\":{")), "incomplete");
  refused(archive.substr(0, archive.size() - 9), "not valid JSON");
  refused(archive + archive, "goes on after its end");
  refused(replaced(archive, "number 7", "number 8"), "fails its checksum");
  refused(replaced(archive, "\"version\":1", "\"version\":2"), "version 2",
          ErrorCode::unsupported_format);
  refused(replaced(open, "\"key\":\"house\"", "\"key\":7"), "line 3 of the archive: in 'key'");
  refused(replaced(open, "\"key\":", "\"colour\":1,\"key\":"), "only the members");
  refused(replaced(open, "\"bob\"]", "\"ann\"]"), "repeats another");
  refused(replaced(open, "\"last_event\":129", "\"last_event\":99"), "never given out");
  refused(replaced(open, "\"id\":129,", "\"id\":128,"), "an id is used twice");
  refused(replaced(open, "\"script\":1,", "\"script\":5,"), "script is missing");
  refused(replaced(open, "\"house\"", std::string(100, '[')), "nested more than 16 deep");

  restore_text(replaced(open, "number 7", "number 8"), other);
  CHECK(Store::open(other).properties().at("house") == "number 8");
}

TEST_CASE_FIXTURE(Household, "copies keep the store's permissions, and overwrite nothing") {
  fs::permissions(path, fs::perms{0640});
  backup(path, other);
  CHECK(fs::status(other).permissions() == fs::perms{0640});
  CHECK(archive_of(other) == archive_of(path));

  fs::create_symlink(path, scratch / "link.stem");
  compact(scratch / "link.stem");
  CHECK(fs::is_symlink(scratch / "link.stem"));
  CHECK(fs::status(path).permissions() == fs::perms{0640});

  write_file(other, "precious");
  const auto refused = [](const auto& call) {
    check_refused(ErrorCode::invalid_argument, "already exists", call);
  };
  refused([&] { backup(path, other); });
  refused([&] { backup(path, path); });
  refused([&] { salvage(path, other); });
  refused([&] { restore_text(archive_of(path), other); });
  CHECK(read_file(other) == "precious");
}

}  // namespace
}  // namespace stemdb::testing
