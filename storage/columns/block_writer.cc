// The writing half of block.h.
#include <algorithm>

#include "records_generated.h"
#include "storage/columns/block.h"
#include "storage/columns/codecs.h"
#include "storage/records/flat.h"
#include "storage/records/record_writer.h"
#include "storage/system/bytes.h"

namespace stemdb::storage {
namespace {

// Bounds a block that has many large columns.
constexpr double max_block_weight = 8 << 20;

template <class Has>
void add_presence(StripWriter& strips, RowRange range, std::size_t present, Has has) {
  std::vector<std::uint64_t> words(present == range.size() ? 0 : divide_up(range.size(), 64));
  for (std::size_t i = 0; i < range.size() && !words.empty(); ++i) {
    words[i / 64] |= std::uint64_t{has(range.begin + i)} << i % 64;
  }
  strips.add_bytes(bytes_of(words));
}

void add_durations(StripWriter& strips, const Rows& rows, RowRange range) {
  const auto ends = std::span{rows.ends}.subspan(range.begin, range.size());
  const std::size_t present = ends.size() - std::count(ends.begin(), ends.end(), no_end);
  if (present == 0) return;
  add_presence(strips, range, present, [&](std::size_t row) { return rows.ends[row] != no_end; });
  std::vector<std::int64_t> durations(ends.size());
  for (std::size_t i = 0; i < ends.size(); ++i) {
    if (ends[i] != no_end) durations[i] = ends[i] - rows.times[range.begin + i];
  }
  strips.add_integers(durations);
}

}  // namespace

double fullness(const Rows& rows, const Layout& layout, RowRange range) {
  double share = std::max(static_cast<double>(range.size()) / max_block_rows,
                          static_cast<double>(rows.weight(range)) / max_block_weight);
  for (std::size_t i = 0; i < layout.size(); ++i) {
    share = std::max(share, static_cast<double>(rows.columns[i].bytes(range).size()) /
                                static_cast<double>(codec_for(layout[i].shape).max_bytes));
  }
  return share;
}

Ref put_block(RecordWriter& writer, const Rows& rows, const Layout& layout, RowRange range) {
  StripWriter strips;
  strips.add_integers(view_as<std::int64_t>(bytes_of(rows.ids)).subspan(range.begin, range.size()));
  strips.add_integers(std::span{rows.times}.subspan(range.begin, range.size()));
  add_durations(strips, rows, range);

  std::vector<std::uint32_t> columns{static_cast<std::uint32_t>(strips.entries().size())};
  for (std::size_t i = 0; i < layout.size(); ++i) {
    const Column& column = rows.columns[i];
    if (const std::size_t present = column.count_present(range); present != 0) {
      add_presence(strips, range, present, [&](std::size_t row) { return column.has(row); });
      codec_for(layout[i].shape).encode(column, layout[i], range, strips);
    }
    columns.push_back(static_cast<std::uint32_t>(strips.entries().size()));
  }

  Bytes& payload = strips.payload();
  payload.resize(payload.size() + strip_overrun);
  std::vector<fb::Strip> described;
  described.reserve(strips.entries().size());
  for (const auto& [strip, offset, size] : strips.entries()) {
    described.emplace_back(size == 0 ? 0 : checksum(ByteView{payload}.subspan(offset, size)),
                           strip.base, strip.step, offset, size,
                           static_cast<std::uint8_t>(strip.encoding), strip.width, strip.exponent,
                           strip.max_code);
  }
  flatbuffers::FlatBufferBuilder builder;
  return writer.put(
      finish(builder, fb::CreateBlockDirect(builder, range.size(), &described, &columns)), payload);
}

}  // namespace stemdb::storage
