// Text in a block: where each row's text ends, and then the text, in pieces of one size that are
// compressed by themselves.
#include "stemdb/limits.h"
#include "storage/columns/codecs.h"

namespace stemdb::storage {
namespace {

// Reading a row decompresses its piece. Longer pieces compress better.
constexpr std::size_t min_piece = 4 << 10;
constexpr std::size_t max_piece = 32 << 10;
constexpr std::size_t rows_per_piece = 512;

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
    if (column.strip_count() > 2)
      size_ = divide_up(ends[column.rows() - 1], column.strip_count() - 1);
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

}  // namespace stemdb::storage
