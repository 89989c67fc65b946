#include "storage/records/suspect_file.h"

#include <algorithm>
#include <utility>

#include "storage/lmdb/inspection.h"

namespace stemdb::storage {
namespace {

// Those that can be read, the later first.
std::vector<FileHeader> headers_of(ByteView file) {
  std::vector<FileHeader> headers;
  for (std::uint64_t size = 512; is_page_size(size) && headers.empty(); size *= 2) {
    const auto second = read_file_header(file, size);
    if (second && second->page_size == size) headers.push_back(*second);
  }
  const auto first = read_file_header(file, 0);
  if (first && (headers.empty() ? is_page_size(first->page_size)
                                : first->page_size == headers[0].page_size)) {
    headers.push_back(*first);
  }
  std::ranges::sort(headers, std::greater{}, &FileHeader::transaction);
  return headers;
}

// A page starts with its own number, which gives its place only at the true size.
std::uint64_t likeliest_page_size(ByteView file) {
  std::uint64_t likeliest = 4096;
  std::uint64_t most = 0;
  for (std::uint64_t size = 512; is_page_size(size); size *= 2) {
    std::uint64_t placed = 0;
    for (std::uint64_t number = 2; number < file.size() / size; ++number) {
      const ByteView page = file.subspan(number * size, size);
      if (TreePage::starts_leaf(page, number) || overflow_pages(page, number) != 0) ++placed;
    }
    if (placed > most) likeliest = size;
    most = std::max(most, placed);
  }
  return likeliest;
}

}  // namespace

SuspectFile::SuspectFile(const std::filesystem::path& path, Lookup lookup)
    : file_(File::open(path)), lookup_(lookup) {
  const auto pinned = pin(path);
  map_ = pin_ ? pin_->bytes() : mapping_.emplace(file_).bytes();
  const auto headers = pinned ? std::vector{*pinned} : headers_of(map_);
  page_size_ = headers.empty() ? likeliest_page_size(map_) : headers[0].page_size;
  if (!headers.empty()) list(headers[0]);
  const auto listed = listed_.find(seal_key);
  const auto seal = listed != listed_.end() ? decode_seal(listed->second.value) : std::nullopt;
  if (pinned && seal && seal->stamp == pinned->transaction) {
    seal_ = *seal;
    return;
  }
  find_best_seal();
  latest_ = headers.size() == (pinned ? 1 : 2) && seal_.stamp >= headers[0].transaction;
}

// A file that cannot be opened has no writers either.
std::optional<FileHeader> SuspectFile::pin(const std::filesystem::path& path) {
  try {
    const auto environment = Environment::open(path);
    if (environment->file().id() != file_.id()) {
      throw Error(ErrorCode::busy, "'" + path.string() + "' was just replaced; try again");
    }
    return pin_.emplace(environment).header();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::damaged && error.code() != ErrorCode::not_a_store) throw;
    causes_.emplace_back(error.what());
    return std::nullopt;
  }
}

void SuspectFile::list(const FileHeader& header) {
  const auto found = audit_pages(
      map_, header, [&](std::uint64_t key, Placed value) { listed_[key] = {value.in(map_)}; });
  for (const std::string& cause : found) {
    if (std::ranges::count(causes_, cause) == 0) causes_.push_back(cause);
  }
}

void SuspectFile::find_best_seal() {
  scan();
  for (const ByteView value : stray_seals_) {
    const auto seal = decode_seal(value);
    if (seal && seal->stamp > seal_.stamp) seal_ = *seal;
  }
  if (seal_.stamp == 0) {
    if (!pin_) preflight(file_);  // Says best what the file is.
    throw_damaged("no root record is intact");
  }
  if (causes_.empty()) causes_.push_back(damage_message("its root record cannot be reached"));
  lookup_ = Lookup::whole_file;  // The tree may be another commit's.
}

void SuspectFile::scan() const {
  if (std::exchange(scanned_, true)) return;
  for (std::uint64_t number = 2; number < map_.size() / page_size_; ++number) {
    unless_damaged([&] { scan_page(number); });
  }
}

void SuspectFile::scan_page(std::uint64_t number) const {
  const auto keep = [&](ByteView value) {
    if (const auto sum = Record::checksum_of(value)) strays_.emplace(*sum, value);
  };
  const ByteView rest = map_.subspan(number * page_size_);
  if (const std::uint64_t count = overflow_pages(rest, number)) {
    const std::size_t size = std::min(count * page_size_, rest.size() / 8 * 8);
    keep(rest.first(size).subspan(page_header_size));
  } else if (TreePage::starts_leaf(rest, number)) {
    const TreePage page{map_, page_size_, number};
    for (std::size_t i = 0; i < page.size(); ++i) {
      unless_damaged([&] {
        const ByteView value = page.value(i).in(map_);
        if (page.key(i) == seal_key) return stray_seals_.push_back(value);
        keep(value);
      });
    }
  }
}

// What the tree has under the key, unless that is damaged and the right record lies elsewhere.
std::optional<ByteView> SuspectFile::find(Ref ref) const {
  std::optional<ByteView> value;
  if (const auto listed = listed_.find(ref.key); listed != listed_.end()) {
    listed->second.read = true;
    value = listed->second.value;
  }
  if (lookup_ == Lookup::tree) return value;
  if (value && unless_damaged([&] { static_cast<void>(Record{ref, *value, &memo_}); })) {
    return value;
  }
  scan();
  const auto stray = strays_.find(ref.checksum);
  return stray != strays_.end() ? stray->second : value;
}

Record SuspectFile::get(Ref ref) const {
  const auto value = find(ref);
  if (!value) throw_damaged("a record is missing");
  return {ref, *value, &memo_};
}

std::uint64_t SuspectFile::unread_records() const {
  return std::ranges::count_if(
      listed_, [&](const auto& each) { return each.first < seal_.next_key && !each.second.read; });
}

std::vector<Ref> SuspectFile::references_in(Ref damaged) const {
  const ByteView bytes = find(damaged).value_or(ByteView{});
  std::vector<Ref> found;
  for (std::size_t at = 0; at + sizeof(Ref) <= bytes.size(); at += 8) {
    const Ref ref{load_at<std::uint64_t>(bytes, at), load_at<std::uint64_t>(bytes, at + 8)};
    const auto listed = listed_.find(ref.key);
    if (listed != listed_.end() && Record::checksum_of(listed->second.value) == ref.checksum) {
      found.push_back(ref);
    }
  }
  return found;
}

}  // namespace stemdb::storage
