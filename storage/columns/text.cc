// Text in a block: where each row's text ends, and the text.
#include "storage/columns/codecs.h"

namespace stemdb::storage {
namespace {

void encode_text(const Column& column, const ColumnType& /*type*/, RowRange range,
                 StripWriter& out) {
  std::vector<std::int64_t> ends(range.size());
  for (std::size_t i = 0; i < ends.size(); ++i) {
    ends[i] = static_cast<std::int64_t>(column.bytes({range.begin, range.begin + i + 1}).size());
  }
  out.add_integers(ends);
  out.add_bytes(column.bytes(range));
}

void decode_text(const BlockColumn& column, const ColumnType& /*type*/, RowRange range,
                 Column& out) {
  const Integers ends = column.integers(0);
  const ByteView text = column.bytes(1);
  std::size_t end = range.begin == 0 ? 0 : ends[range.begin - 1];
  for (std::size_t row = range.begin; row < range.end; ++row) {
    const std::size_t begin = end;
    end = ends[row];
    expect(begin <= end && end <= text.size(), "a column of text is malformed");
    if (column.presence().has(row)) {
      out.push(text.subspan(begin, end - begin));
    } else {
      out.push_missing();
    }
  }
}

void summarise_text(const Column& /*column*/, const ColumnType& /*type*/, RowRange /*range*/,
                    ColumnKey& /*key*/) {}

}  // namespace

const Codec text_codec{encode_text, decode_text, summarise_text, 1 << 20};

}  // namespace stemdb::storage
