// A commit as an archive, and an archive as a new store. Indexes are left out, and built again.
#include "engine/read/view.h"
#include "engine/upkeep/archive/sections.h"
#include "engine/upkeep/derived_kinds.h"
#include "engine/upkeep/new_store.h"

namespace stemdb {

void write_archive(const std::filesystem::path& store,
                   const std::function<void(std::string_view line)>& write) {
  using namespace engine::upkeep;
  const auto view = engine::view_of(engine::open_sound(store));
  ArchiveWriter lines{write};
  write_head(view->source(), lines);
  in_copying_order([&](const Derived& kind) { kind.write_archive(view, lines); },
                   [&] { write_rows(view, "event", lines); });
  lines.end();
}

Contents restore(std::istream& archive, const std::filesystem::path& target) {
  using namespace engine::upkeep;
  expect_unused(target);
  storage::sync_folder_of(target);  // A missing folder is no fault of the archive.
  ArchiveReader lines{archive};
  std::optional<NewStore> made;
  try {
    const StoreLine store = read_store_line(lines);
    engine::Draft& draft =
        made.emplace(target, engine::Database::catalog_for(store.schema)).draft();
    restore_head(store, lines, draft);
    in_copying_order([&](const Derived& kind) { kind.restore(lines, draft); },
                     [&] { restore_rows(lines, "event", storage::TableId::events, draft); });
    lines.end();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_argument && error.code() != ErrorCode::not_found &&
        error.code() != ErrorCode::damaged) {
      throw;
    }
    engine::refuse("line {} of the archive: {}", lines.number(), error.what());
  }
  made->commit();
  // Each line was checked by itself.
  const Findings findings = check(made->file().file().path());
  if (!findings.faults.empty()) {
    engine::refuse("the lines of the archive disagree: {}", findings.faults.front().what);
  }
  made->publish();
  return findings.contents;
}

}  // namespace stemdb
