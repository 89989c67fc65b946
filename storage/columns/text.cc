// Text in a block: where each row's text ends, and then the text, in pieces of one size that are
// compressed by themselves. For a channel, the pages of an index of its words follow, and a tag
// that tells how many they are.
#include "storage/columns/text.h"

#include "stemdb/limits.h"
#include "storage/columns/codecs.h"

namespace stemdb::storage {
namespace {

// Reading a row decompresses its piece. Longer pieces compress better.
constexpr std::size_t min_piece = 4 << 10;
constexpr std::size_t max_piece = 32 << 10;
constexpr std::size_t rows_per_piece = 512;

// What the last strip says of an index. It holds one integer, which its description gives.
struct IndexTag {
  static std::optional<IndexTag> of(const BlockColumn& column) {
    const StripHeader last = column.header(column.strip_count() - 1);
    if (last.encoding == EncodingId::bytes) return std::nullopt;
    const IndexTag tag{static_cast<std::uint32_t>(last.base >> 16),
                       static_cast<std::uint16_t>(last.base)};
    expect(tag.pages != 0 && tag.pages + 3U <= column.strip_count(),
           "a column of text is malformed");
    return tag;
  }
  [[nodiscard]] std::int64_t value() const { return std::int64_t{fingerprint} << 16 | pages; }

  std::uint32_t fingerprint;
  std::uint16_t pages;
};

void add_rows(const Column& text, RowRange range, WordIndexWriter& index) {
  for (std::size_t row = range.begin; row < range.end; ++row)
    index.add(row - range.begin, text_of(text.bytes({row, row + 1})));
}

void encode_text(const Column& column, const ColumnType& /*type*/, RowRange range,
                 StripWriter& out) {
  std::vector<std::int64_t> ends(range.size());
  for (std::size_t i = 0; i < ends.size(); ++i) {
    ends[i] = static_cast<std::int64_t>(column.bytes({range.begin, range.begin + i + 1}).size());
  }
  out.add_integers(ends, Effort::quick);
  const ByteView text = column.bytes(range);
  const std::size_t pieces =
      std::max({std::size_t{1}, divide_up(text.size(), max_piece),
                std::min(range.size() / rows_per_piece, text.size() / min_piece)});
  const std::size_t size = divide_up(text.size(), pieces);
  for (std::size_t i = 0; i < pieces; ++i) {
    const ByteView piece = text.subspan(i * size, std::min(size, text.size() - i * size));
    // A few short rows are soon rewritten.
    out.add_bytes(piece, piece.size() < 1024 ? 0 : piece.size() * 7 / 8);
  }
}

class Pieces {
 public:
  Pieces(const BlockColumn& column, const Integers& ends) : column_(column) {
    const auto index = IndexTag::of(column);
    const std::size_t pieces = column.strip_count() - 1 - (index ? index->pages + 1 : 0);
    if (pieces > 1) size_ = divide_up(ends[column.rows() - 1], pieces);
    expect(size_ != 0, "a column of text is malformed");
  }

  /// The text from `at` on, as far as its piece goes.
  ByteView from(std::size_t at) {
    if (at < start_ || at - start_ >= piece_.size()) {
      piece_ = column_.bytes(1 + at / size_);
      start_ = at / size_ * size_;
      expect(at - start_ < piece_.size(), "a column of text is malformed");
    }
    return piece_.subspan(at - start_);
  }

 private:
  const BlockColumn& column_;
  std::size_t size_ = SIZE_MAX;
  std::size_t start_ = 0;
  ByteView piece_;
};

void decode_text(const BlockColumn& column, const ColumnType& /*type*/, RowRange range,
                 Column& out) {
  const Integers ends = column.integers(0);
  Pieces pieces{column, ends};
  std::size_t at = range.begin == 0 ? 0 : ends[range.begin - 1];
  ends.for_each(range, [&](std::size_t i, std::size_t end) {
    expect(at <= end && end - at <= limits::text_bytes, "a column of text is malformed");
    if (!column.presence().has(range.begin + i)) return out.push_missing();
    for (auto* cell = out.push_blank<std::uint8_t>(1, end - at); at < end;) {
      const ByteView rest = pieces.from(at);
      const std::size_t size = std::min(rest.size(), end - at);
      cell = std::copy_n(rest.data(), size, cell);
      at += size;
    }
  });
}

void summarise_text(const Column& /*column*/, const ColumnType& /*type*/, RowRange /*range*/,
                    ColumnKey& /*key*/) {}

}  // namespace

const Codec text_codec{encode_text, decode_text, summarise_text, 1 << 20};

WordFilter add_word_index(const Column& column, const Language& language, RowRange range,
                          std::size_t text_bytes, StripWriter& out) {
  WordIndexWriter index{language};
  add_rows(column, range, index);
  const std::vector<Bytes> pages = index.pages(range.size());
  // Searching a compressed page is slower, so that is for an index that outweighs its text.
  const bool is_heavy = pages.size() * pages[0].size() > text_bytes;
  for (const Bytes& page : pages) out.add_bytes(page, is_heavy ? page.size() / 2 : 0);
  const IndexTag tag{language.fingerprint, static_cast<std::uint16_t>(pages.size())};
  out.add_integers(std::array{tag.value()}, Effort::quick);
  return index.filter();
}

void WordColumn::verify(const BlockColumn& column, const Language& language, const Column& text,
                        const WordFilter* filter) {
  if (!is_indexed(column, language)) return;
  WordIndexWriter index{language};
  add_rows(text, {0, text.size()}, index);
  const std::vector<Bytes> pages = index.pages(text.size());
  const RowRange stored = WordColumn{column, language, {}}.stored_;
  bool agrees = pages.size() == stored.size() &&
                (filter == nullptr || filter->cells.empty() || *filter == index.filter());
  for (std::size_t i = 0; i < pages.size() && agrees; ++i)
    agrees = std::ranges::equal(pages[i], column.bytes(stored.begin + i));
  expect(agrees, "an index of words does not agree with its text");
}

bool WordColumn::is_indexed(const BlockColumn& column, const Language& language) {
  const auto index = IndexTag::of(column);
  return index && index->fingerprint == language.fingerprint;
}

WordColumn::WordColumn(const BlockColumn& column, const Language& language, const RowMask& among)
    : column_(column) {
  if (const auto index = IndexTag::of(column); index && is_indexed(column, language)) {
    stored_ = {column.strip_count() - 1 - index->pages, column.strip_count() - 1};
    return;
  }
  Column text;
  among.for_each_range(0, [&](RowRange range) {
    text.push_missing(range.begin - text.size());
    decode_text(column, {}, range, text);
  });
  WordIndexWriter index{language};
  add_rows(text, {0, text.size()}, index);
  made_ = index.pages(column.rows());
}

void WordColumn::find(const SoughtWord& word, std::vector<std::uint16_t>& out) const {
  out.clear();
  for (const SoughtKey& key : word.keys) {
    const std::ptrdiff_t before = std::ssize(out);
    find_key(made_.empty() ? column_.bytes(stored_.begin + key.page_among(stored_.size()))
                           : ByteView{made_[key.page_among(made_.size())]},
             column_.rows(), key, out);
    if (before == 0) continue;
    std::inplace_merge(out.begin(), out.begin() + before, out.end());
    out.erase(std::unique(out.begin(), out.end()), out.end());
  }
}

}  // namespace stemdb::storage
