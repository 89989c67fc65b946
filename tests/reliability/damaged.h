// A household with ways to spoil one record, as a doctest fixture.
#pragma once

#include "engine/read/access.h"
#include "engine/read/view.h"
#include "engine/store/transaction.h"
#include "tests/reliability/soundness.h"

namespace stemdb::testing {

struct Damaged {
  Damaged() {
    static const std::string made = [&] {
      make_household(path, 9000);
      compact(path);
      return read_file(path);
    }();
    write_file(path, made);
    whole = check(path).contents;
  }

  // Flips a bit of the record that `choose` picks, `offset` bytes in.
  void flip(const std::function<storage::Ref(const query::Source&)>& choose,
            std::size_t offset = 9) const {
    std::string bytes = read_file(path);
    {
      const auto file = engine::open_sound(path);
      const auto view = engine::view_of(file);
      const storage::ByteView head = file->get(choose(view->source())).head();
      // A page's unused space may hold another copy.
      for (auto at = bytes.find(storage::text_of(head)); at != std::string::npos;
           at = bytes.find(storage::text_of(head), at + 1)) {
        bytes.at(at + offset) ^= 1;
      }
    }
    write_file(path, bytes);
  }

  Findings salvaged() const {
    Findings findings = salvage(path, target);
    CHECK(check(target).contents == findings.contents);
    return findings;
  }

  // Commits a change that no checksum can catch.
  void corrupt(const std::function<void(engine::Draft&)>& change) const {
    Writer writer = Store::open(path).write();
    engine::Access::transaction(writer).change(change);
    writer.commit();
  }

  Scratch scratch;
  std::filesystem::path path = scratch / "s.stem";
  std::filesystem::path target = scratch / "salvaged.stem";
  Contents whole;
};

}  // namespace stemdb::testing
