#include "storage/columns/block_writer.h"

#include <algorithm>

#include "records_generated.h"
#include "storage/columns/codecs.h"
#include "storage/columns/text.h"
#include "storage/columns/tracks.h"
#include "storage/records/flat.h"
#include "storage/system/bytes.h"

namespace stemdb::storage {
namespace {

template <class Has>
void add_presence(StripWriter& strips, RowRange range, std::size_t present, Has has) {
  std::vector<std::uint64_t> words(present == range.size() ? 0 : divide_up(range.size(), 64));
  for (std::size_t i = 0; i < range.size() && !words.empty(); ++i) {
    words[i / 64] |= std::uint64_t{has(range.begin + i)} << i % 64;
  }
  strips.add_bytes(bytes_of(words), bytes_of(words).size() / 4);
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

double fullness(const Rows& rows, const Layout& layout, RowRange range, std::size_t max_weight) {
  double share =
      std::max(static_cast<double>(range.size()) / max_block_rows,
               static_cast<double>(rows.weight(range)) / static_cast<double>(max_weight));
  for (std::size_t i = 0; i < layout.size(); ++i) {
    share = std::max(share, static_cast<double>(rows.columns[i].bytes(range).size()) /
                                static_cast<double>(codec_for(layout[i].shape).max_bytes));
  }
  return share;
}

NewBlock::NewBlock(const Rows& rows, const Layout& layout, RowRange range,
                   const std::optional<Survey>& survey)
    : layout_(layout), rows_(&rows), range_(range), survey_(survey.value_or(Survey{})) {
  std::optional<Tracks> tracks;
  if (survey_.track_column) tracks = tracks_in(rows, *survey_.track_column, range);
  if (!survey) tracks = find_tracks(rows, layout, range);
  survey_.track_column = tracks ? std::optional{tracks->column} : std::nullopt;
  survey_.incompressible.resize(1 + layout.size());
  const bool in_tracks = tracks && !std::ranges::is_sorted(tracks->order);
  if (in_tracks) {
    gathered_.widen(layout.size());
    gathered_.append(rows, tracks->order);
    rows_ = &gathered_;
    range_ = gathered_.all();
  }
  encode(in_tracks);
}

template <class Add>
void NewBlock::add_part(std::size_t part, Add add) {
  const std::size_t first = strips_.entries().size();
  strips_.limit_effort(survey_.incompressible[part] ? Effort::quick : Effort::small);
  add();
  survey_.incompressible[part] = std::none_of(
      strips_.entries().begin() + first, strips_.entries().end(),
      [](const StripWriter::Entry& strip) { return strip.header.packing >= PackingId::zstd; });
}

void NewBlock::add_column(std::size_t number) {
  const Column& column = rows_->columns[number];
  const ColumnType& type = layout_[number];
  const std::size_t before = strips_.size();
  codec_for(type.shape).encode(column, type, range_, strips_);
  if (type.language == nullptr) return;
  word_filters_[number] =
      add_word_index(column, *type.language, range_, strips_.size() - before, strips_);
}

void NewBlock::encode(bool in_tracks) {
  const auto ids = view_as<std::int64_t>(bytes_of(rows_->ids));
  add_part(0, [&] {
    strips_.add_integers(ids.subspan(range_.begin, range_.size()));
    strips_.add_integers(std::span{rows_->times}.subspan(range_.begin, range_.size()));
    add_durations(strips_, *rows_, range_);
  });

  std::vector<std::uint32_t> columns{static_cast<std::uint32_t>(strips_.entries().size())};
  Bytes complete(divide_up(layout_.size(), 8));
  for (std::size_t i = 0; i < layout_.size(); ++i) {
    const Column& column = rows_->columns[i];
    if (const std::size_t present = column.count_present(range_); present != 0) {
      if (present == range_.size()) {
        complete[i / 8] |= 1U << i % 8;
      } else {
        add_presence(strips_, range_, present, [&](std::size_t row) { return column.has(row); });
      }
      add_part(1 + i, [&] { add_column(i); });
    }
    columns.push_back(static_cast<std::uint32_t>(strips_.entries().size()));
  }

  payload_ = strips_.finish();
  const std::vector<fb::Strip> described = describe(strips_.entries(), payload_);
  flatbuffers::FlatBufferBuilder builder;
  head_ = copy_of(finish(builder, fb::CreateBlockDirect(builder, range_.size(), &described,
                                                        &columns, in_tracks, &complete)));
}

ListedKey NewBlock::key() const {
  ListedKey key{Key::of(*rows_, layout_, range_), {}, word_filters_};
  if (const auto column = survey_.track_column)
    key.tracks =
        TrackList::if_useful(*rows_, layout_, range_, key, *column, head_.size() + payload_.size());
  return key;
}

}  // namespace stemdb::storage
