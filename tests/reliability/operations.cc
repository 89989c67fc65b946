#include "tests/reliability/operations.h"

#include "stemdb/episodes.h"
#include "tests/reliability/soundness.h"

namespace stemdb::testing {
namespace {

using Path = std::filesystem::path;

Operation rehearsed(Operation operation) {
  const Scratch scratch;
  operation.prepare(scratch / "s.stem");
  operation.before = state_of(scratch / "s.stem");
  operation.run(scratch / "s.stem");
  operation.after = state_of(scratch / "s.stem");
  REQUIRE((operation.before != operation.after) == !operation.compacts());
  return operation;
}

std::vector<Operation> make_operations() {
  static const Scratch scratch;
  static const Path source = scratch / "source.stem";
  const std::string& home = household_bytes();
  write_file(source, home);
  const std::string old = read_file(STEMDB_FIXTURES "/format1.stem");
  const std::string archive = archive_of(source);

  const auto append = [](const Path& path) { Store::open(path).append(household_events(8, 1)[0]); };
  const auto import = [](const Path& path) {
    Writer writer = Store::open(path).write();
    writer.add_channel(Channel::symbol("weather"));
    for (Event& event : household_events(-20, 20)) writer.append(event.set("weather", "rain"));
    writer.set_property("imported", "twenty days");
    writer.commit();
  };
  const auto erase = [](const Path& path) {
    Store store = Store::open(path);
    delete_events(store, {.selection = Selection{.where = Cue{}.is("person", "bob")}});
  };
  const auto consolidate = [](const Path& path) {
    Episodes{Store::open(path)}.consolidate({.recipe = Recipe{.budget = 2}, .drop_events = true});
  };
  std::vector<Operation> all{
      {"append", home, append},
      {"import", home, import},
      {"delete", home, erase},
      {"consolidate", home, consolidate},
      {"compact", home, [](const Path& path) { compact(path); }},
      {"append to format 1", old, append},
      {"upgrade", old, [](const Path& path) { compact(path); }},
      {"create", "", [](const Path& path) { Store::open(path, household_schema()); }},
      {"backup", "", [](const Path& path) { backup(source, path); }},
      {"restore", "", [archive](const Path& path) { restore_text(archive, path); }}};
  for (Operation& operation : all) operation = rehearsed(operation);
  return all;
}

}  // namespace

void Operation::prepare(const Path& path) const {
  for (const auto& file : std::filesystem::directory_iterator{path.parent_path()}) {
    std::filesystem::remove(file);
  }
  if (!start.empty()) write_file(path, start);
}

const std::vector<Operation>& operations() {
  static const std::vector<Operation> all = make_operations();
  return all;
}

const Operation& staged_import() {
  static const Operation operation =
      rehearsed({"staged import", household_bytes(), [](const Path& path) {
                   Writer writer = Store::open(path).write();
                   static const std::string text = noise(800 << 10);
                   for (Event& event : household_events(8, 2)) {
                     writer.append(event.set("note", text));
                   }
                   writer.commit();
                 }});
  return operation;
}

std::string state_of(const Path& path) {
  if (!std::filesystem::exists(path)) return "absent";
  require_sound(path);
  return std::to_string(std::hash<std::string>{}(picture_of(path)));
}

}  // namespace stemdb::testing
