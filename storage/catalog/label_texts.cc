#include "storage/catalog/label_texts.h"

#include "records_generated.h"
#include "storage/columns/block_writer.h"
#include "storage/records/flat.h"

namespace stemdb::storage {
namespace {

constexpr std::size_t labels_per_page = 128;
constexpr std::size_t labels_per_volume = max_block_rows;
constexpr ColumnType label_text{Shape::text};

using Texts = std::vector<std::optional<std::string>>;

std::optional<std::string_view> label_in(const fb::LabelPage& page, std::size_t position) {
  const auto ends = span_of(page.ends());
  const auto erased = span_of(page.erased());
  if (position >= ends.size() || std::count(erased.begin(), erased.end(), position) != 0) return {};
  const std::size_t begin = position == 0 ? 0 : ends[position - 1];
  expect(begin <= ends[position] && ends[position] <= page.text()->size(), "a label is malformed");
  return text_of(span_of(page.text())).substr(begin, ends[position] - begin);
}

// Those of the codes from `first` up to `limit`.
Texts read_texts(const Shelf& pages, const Shelf& volumes, std::uint64_t first,
                 std::uint64_t limit) {
  LabelReader reader{pages, volumes};
  Texts texts;
  for (std::uint64_t code = first; code < limit; ++code) texts.emplace_back(reader.find(code));
  return texts;
}

bool are_all_erased(const Texts& texts) {
  return std::ranges::none_of(texts, [](const auto& text) { return text.has_value(); });
}

void put_page(ShelfWriter& pages, std::uint64_t index, const Texts& texts) {
  if (are_all_erased(texts)) return pages.erase(index);
  std::vector<std::uint32_t> ends;
  Bytes text;
  Bytes erased;
  for (const auto& label : texts) {
    if (label) {
      append(text, bytes_of(*label));
    } else {
      erased.push_back(static_cast<std::uint8_t>(ends.size()));
    }
    ends.push_back(static_cast<std::uint32_t>(text.size()));
  }
  flatbuffers::FlatBufferBuilder builder;
  pages.put(index, finish(builder, fb::CreateLabelPageDirect(builder, &ends, &text, &erased)));
}

// In place of the pages that held any of its codes.
void put_volume(ShelfWriter& pages, ShelfWriter& volumes, std::uint64_t index, const Texts& texts) {
  for (std::size_t i = 0; i < texts.size(); i += labels_per_page)
    pages.erase((index * labels_per_volume + i) / labels_per_page);
  if (are_all_erased(texts)) return volumes.erase(index);
  Rows rows{1};
  rows.ids.resize(texts.size());
  rows.times.resize(texts.size());
  rows.ends.resize(texts.size(), no_end);
  for (const auto& label : texts)
    label ? rows.columns[0].push(bytes_of(*label)) : rows.columns[0].push_missing();
  const Layout layout{label_text};
  const NewBlock block{rows, layout, rows.all()};
  volumes.put(index, block.head(), block.payload());
}

// The labels are not past the end of the open volume. They join the open page while that stays
// small, and small beside the volume, which would otherwise be rewritten too often.
bool fit_open_page(const Shelf& pages, const Shelf& volumes,
                   std::span<const std::optional<std::string_view>> labels) {
  constexpr std::size_t small_page = 1536;
  const std::uint64_t first = pages.counter();
  if (first % labels_per_page + labels.size() >= labels_per_page) return false;
  std::size_t bytes = 0;
  for (const auto& label : labels) bytes += label.value_or("").size();
  if (const auto page = pages.find(first / labels_per_page)) bytes += page->head().size();
  if (bytes <= small_page) return true;
  const auto volume = volumes.find(first / labels_per_volume);
  return volume && bytes <= volume->payload().size() / 4;
}

}  // namespace

std::size_t LabelReader::open(std::uint64_t index) {
  if (index_ != index) {
    index_.reset();
    volume_.reset();
    if (const auto record = volumes_.find(index)) volume_.emplace(*record);
    index_ = index;
    reads_ = 0;
  }
  return volume_ ? volume_->size() : 0;
}

void LabelReader::decode(RowRange range) {
  cells_.truncate(0);
  if (volume_) decode_column(volume_->column(0), label_text, range, cells_);
}

std::optional<std::string_view> LabelReader::find(LabelCode code) {
  constexpr std::size_t reads_worth_all = 48;
  const std::size_t row = code % labels_per_volume;
  const std::size_t size = open(code / labels_per_volume);
  if (row >= size) {
    const auto page = pages_.find(code / labels_per_page);
    return page ? label_in(head_of<fb::LabelPage>(*page), code % labels_per_page) : std::nullopt;
  }
  // If part of the volume is damaged, the rest is still read, a label at a time.
  if (++reads_ == reads_worth_all && !unless_damaged([&] { decode({0, size}); }))
    cells_.truncate(0);
  const bool has_all = reads_ >= reads_worth_all && cells_.size() == size && cells_.size() > 1;
  if (!has_all) decode({row, row + 1});
  const Cell cell = cells_.cell(has_all ? row : 0);
  return cell ? std::optional{text_of(*cell)} : std::nullopt;
}

std::string_view LabelReader::text(LabelCode code) {
  if (const auto label = find(code)) return *label;
  throw_damaged("a label is missing");
}

std::optional<LabelCode> LabelReader::code_among(LabelCode first, std::size_t count,
                                                 std::string_view label) {
  const std::size_t row = first % labels_per_volume;
  const std::size_t in_volume = std::clamp(open(first / labels_per_volume), row, row + count) - row;
  if (in_volume != 0) {
    reads_ = 0;
    decode({row, row + in_volume});
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (i < in_volume ? cells_.has(i) && text_of(cells_.bytes({i, i + 1})) == label
                      : find(first + i) == label)
      return first + i;
  }
  return std::nullopt;
}

std::vector<LabelCode> LabelReader::codes() const {
  std::vector<LabelCode> all;
  volumes_.for_each([&](std::uint64_t index, Ref ref) {
    const Block volume{volumes_.records().get(ref)};
    const Presence presence = volume.column(0).presence();
    for (std::size_t row = 0; row < volume.size(); ++row) {
      if (presence.has(row)) all.push_back(index * labels_per_volume + row);
    }
  });
  const std::ptrdiff_t in_volumes = std::ssize(all);
  pages_.for_each([&](std::uint64_t index, Ref ref) {
    const auto& page = head_of<fb::LabelPage>(pages_.records().get(ref));
    for (std::size_t i = 0; i < labels_per_page; ++i) {
      if (label_in(page, i)) all.push_back(index * labels_per_page + i);
    }
  });
  std::inplace_merge(all.begin(), all.begin() + in_volumes, all.end());
  return all;
}

void append_labels(ShelfWriter& pages, ShelfWriter& volumes,
                   std::span<const std::optional<std::string_view>> labels) {
  while (!labels.empty()) {
    const std::uint64_t first = pages.counter();
    const auto some =
        labels.first(std::min(labels.size(), labels_per_volume - first % labels_per_volume));
    const bool to_page = fit_open_page(pages, volumes, some);
    const std::size_t unit = to_page ? labels_per_page : labels_per_volume;
    // A page leaves out what the volume has.
    Texts texts = read_texts(pages, to_page ? Shelf{pages.records(), {}} : volumes,
                             first / unit * unit, first);
    texts.insert(texts.end(), some.begin(), some.end());
    to_page ? put_page(pages, first / unit, texts)
            : put_volume(pages, volumes, first / unit, texts);
    pages.set_counter(first + some.size());
    labels = labels.subspan(some.size());
  }
}

void erase_labels(ShelfWriter& pages, ShelfWriter& volumes, std::span<const LabelCode> codes) {
  for (auto code = codes.begin(); code != codes.end() && *code < pages.counter();) {
    const std::uint64_t index = *code / labels_per_volume;
    const std::uint64_t first = index * labels_per_volume;
    const std::uint64_t limit = std::min(first + labels_per_volume, pages.counter());
    Texts texts = read_texts(pages, volumes, first, limit);
    for (; code != codes.end() && *code < limit; ++code) texts[*code - first].reset();
    put_volume(pages, volumes, index, texts);
  }
}

}  // namespace stemdb::storage
