#include "storage/records/shelf.h"

#include "storage/records/flat_subtree.h"
#include "storage/records/record_writer.h"

namespace stemdb::storage {
namespace {

constexpr unsigned bits_per_level = 6;
constexpr std::size_t fanout = std::size_t{1} << bits_per_level;
constexpr std::uint32_t max_height = 10;

bool fits(std::uint64_t index, std::uint32_t height) {
  return index >> height * bits_per_level == 0;
}

std::size_t slot_of(std::uint64_t index, std::uint32_t height) {
  return (index >> (height - 1) * bits_per_level) % fanout;
}

std::span<const fb::Ref> view_directory(const RecordSource& records, Ref ref) {
  const auto children = span_of(head_of<fb::Directory>(records.get(ref)).children());
  expect(children.size() <= fanout, "a directory is malformed");
  return children;
}

std::vector<Ref> read_directory(const RecordSource& records, Ref ref) {
  std::vector<Ref> children;
  if (!ref) return children;
  for (const auto& child : view_directory(records, ref)) children.push_back(storage::load(child));
  return children;
}

void walk(const RecordSource& records, Ref ref, std::uint32_t height, std::uint64_t prefix,
          const Shelf::Visitor& visit) {
  if (!ref) return;
  if (height == 0) return visit(prefix, ref);
  const auto children = read_directory(records, ref);
  for (std::size_t slot = 0; slot < children.size(); ++slot) {
    walk(records, children[slot], height - 1, prefix * fanout + slot, visit);
  }
}

// The subtree holds the indexes that start with `prefix`.
std::optional<std::uint64_t> first_from(const RecordSource& records, Ref ref, std::uint32_t height,
                                        std::uint64_t prefix, std::uint64_t least) {
  if (!ref || prefix < least >> height * bits_per_level) return std::nullopt;
  if (height == 0) return prefix;
  const auto children = view_directory(records, ref);
  const bool holds_least = prefix == least >> height * bits_per_level;
  for (std::size_t slot = holds_least ? slot_of(least, height) : 0; slot < children.size();
       ++slot) {
    if (const auto found = first_from(records, storage::load(children[slot]), height - 1,
                                      prefix * fanout + slot, least))
      return found;
  }
  return std::nullopt;
}

}  // namespace

Shelf::Shelf(const RecordSource& records, ShelfRoot root) : records_(&records), root_(root) {
  expect(root.height <= max_height, "a shelf is malformed");
}

Ref Shelf::ref(std::uint64_t index) const {
  if (const auto changed = changes_.find(index); changed != changes_.end()) return changed->second;
  if (!fits(index, root_.height)) return {};
  Ref found = root_.ref;
  for (std::uint32_t height = root_.height; height > 0 && found; --height) {
    const auto children = view_directory(*records_, found);
    const std::size_t slot = slot_of(index, height);
    found = slot < children.size() ? storage::load(children[slot]) : Ref{};
  }
  return found;
}

std::optional<Record> Shelf::find(std::uint64_t index) const {
  const Ref found = ref(index);
  return found ? std::optional{records_->get(found)} : std::nullopt;
}

std::optional<std::uint64_t> Shelf::next(std::uint64_t index) const {
  while (true) {
    const auto stored = first_from(*records_, root_.ref, root_.height, 0, index);
    const auto changed = changes_.lower_bound(index);
    if (changed == changes_.end() || (stored && *stored < changed->first)) return stored;
    if (changed->second) return changed->first;
    index = changed->first + 1;
  }
}

void Shelf::for_each(const Visitor& visit) const {
  Changes all = changes_;  // A copy, so that `visit` may change the shelf.
  walk(*records_, root_.ref, root_.height, 0,
       [&](std::uint64_t index, Ref stored) { all.emplace(index, stored); });
  for (const auto& [index, found] : all) {
    if (found) visit(index, found);
  }
}

ShelfWriter::ShelfWriter(RecordWriter& writer, ShelfRoot root)
    : Shelf(writer, root), writer_(&writer) {}

void ShelfWriter::put(std::uint64_t index, ByteView head, ByteView payload) {
  if (!fits(index, max_height)) throw Error(ErrorCode::invalid_argument, "shelf index too large");
  const Ref added = writer_->put(head, payload);
  writer_->drop(ref(index));
  changes_[index] = added;
}

void ShelfWriter::erase(std::uint64_t index) {
  const Ref old = ref(index);
  if (!old) return;
  writer_->drop(old);
  changes_[index] = {};
}

void ShelfWriter::checkpoint() { writer_->checkpoint(); }

ShelfRoot ShelfWriter::flush() {
  if (changes_.empty()) return root_;
  for (; !fits(changes_.rbegin()->first, root_.height); ++root_.height) {
    root_.ref = put_directory({root_.ref});
  }
  root_.ref = rewrite(root_.ref, root_.height, changes_.begin(), changes_.end());
  changes_.clear();
  return root_;
}

Ref ShelfWriter::rewrite(Ref ref, std::uint32_t height, Changes::const_iterator begin,
                         Changes::const_iterator end) {
  if (height == 0) return begin->second;
  auto children = read_directory(*writer_, ref);
  writer_->drop(ref);
  children.resize(fanout);
  while (begin != end) {
    const std::size_t slot = slot_of(begin->first, height);
    const auto next = std::find_if(
        begin, end, [&](const auto& change) { return slot_of(change.first, height) != slot; });
    children[slot] = rewrite(children[slot], height - 1, begin, next);
    begin = next;
  }
  return put_directory(std::move(children));
}

Ref ShelfWriter::put_directory(std::vector<Ref> children) {
  while (!children.empty() && !children.back()) children.pop_back();
  if (children.empty()) return {};
  std::vector<fb::Ref> stored;
  stored.reserve(children.size());
  for (const Ref child : children) stored.push_back(store(child));
  flatbuffers::FlatBufferBuilder builder;
  return writer_->put(finish(builder, fb::CreateDirectoryDirect(builder, &stored)));
}

}  // namespace stemdb::storage
