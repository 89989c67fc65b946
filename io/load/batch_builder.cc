#include "io/load/batch_builder.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/load/channel_reader.h"
#include "io/text/text.h"

namespace stemdb::io {
namespace {

// One reading of all rows, column by column. Its batch is of use only if no row is bad.
class Pass {
 public:
  Pass(const BatchBuilder& builder, RowChunk& rows)
      : order(builder.order),
        builder_(builder),
        mapping_(builder.mapping),
        rows_(rows),
        bad_(rows.rows.size()) {
    read_times();
    const FileMarks marks{mapping_.columns, builder.reader.delimiter, builder.options.decimal};
    for (const Binding& binding : mapping_.bindings) read_channel(binding, marks);
  }

  bool remove_bad_rows() {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < bad_.size(); ++i) {
      if (bad_[i] == 0) rows_.rows[kept++] = rows_.rows[i];
    }
    rows_.rows.resize(kept);
    return kept < bad_.size();
  }

  Batch batch;
  TimeOrder order;

 private:
  template <typename Read, typename Where>
  void for_each_row(const Read& read, const Where& columns) {
    for (std::size_t i = 0; i < bad_.size(); ++i) {
      if (bad_[i] != 0) continue;
      const auto fault_of = [&](const std::exception& error) {
        RowFault fault{.line = rows_.rows[i].line, .cause = error.what()};
        for (const std::size_t column : columns())
          fault.columns.push_back(mapping_.columns[column].name);
        return fault;
      };
      try {
        read(i, rows_.rows[i]);
      } catch (const AmbiguousCell& doubt) {
        // The rest of an endless input will never settle it.
        if (!builder_.options.follow)
          throw AmbiguousCell(describe(builder_.reader, fault_of(doubt)));
        rows_.faults.push_back(fault_of(doubt));
        bad_[i] = 1;
      } catch (const BadRow& bad) {
        rows_.faults.push_back(fault_of(bad));
        bad_[i] = 1;
      }
      if (bad_[i] != 0 && !builder_.options.skip_bad) return;
    }
  }

  void read_times() {
    const TimeCells cells = mapping_.time_cells(rows_);
    TimeReader starts{cells, mapping_.time, builder_.options};
    batch.times.resize(bad_.size(), mapping_.stamps() ? now() : earliest_time);
    const auto read_start = [&](std::size_t i, const RowChunk::Row& row) {
      const auto time = starts.read_start(row, order);
      const bool is_blank = cells.text(row, mapping_.time.front()).empty();
      if (!time && !(is_blank && mapping_.stamps())) throw BadRow("the row has no time");
      if (time) batch.times[i] = *time;
    };
    if (!mapping_.time.empty()) for_each_row(read_start, [&] { return mapping_.time; });
    if (mapping_.end.empty()) return;

    TimeReader ends{cells, mapping_.end, builder_.options};
    batch.ends.resize(bad_.size());
    const auto read_end = [&](std::size_t i, const RowChunk::Row& row) {
      const auto end = ends.read_end(row, batch.times[i]);
      if (end && *end < batch.times[i]) throw BadRow("the event ends before it starts");
      if (!end && !cells.text(row, mapping_.end.front()).empty()) {
        throw BadRow("the end has a date but no clock time");
      }
      batch.ends[i] = end;
    };
    for_each_row(read_end, [&] { return mapping_.end; });
  }

  void read_channel(const Binding& binding, const FileMarks& marks) {
    ChannelReader reader{mapping_, binding, rows_, marks};
    for_each_row([&](std::size_t /*i*/, const RowChunk::Row& row) { reader.add(row); },
                 [&] { return ColumnIndexes{reader.column()}; });
    BatchColumn column = reader.finish();
    if (std::find(column.present.begin(), column.present.end(), 1) != column.present.end()) {
      batch.columns.push_back(std::move(column));
    }
  }

  const BatchBuilder& builder_;
  const ColumnMapping& mapping_;
  RowChunk& rows_;
  std::vector<std::uint8_t> bad_;
};

}  // namespace

Batch BatchBuilder::build(RowChunk& rows) {
  while (!rows.rows.empty()) {
    Pass pass{*this, rows};
    if (!pass.remove_bad_rows()) {
      order = pass.order;
      return std::move(pass.batch);
    }
    if (!options.skip_bad) break;
  }
  return {};
}

void BatchBuilder::pass_over(const RowChunk& rows, std::uint64_t last_line) {
  if (mapping.time.empty() ||
      (options.origin.empty() && options.order == ImportOptions::Order::detect))
    return;
  const TimeCells cells = mapping.time_cells(rows);
  TimeReader starts{cells, mapping.time, options};
  for (const RowChunk::Row& row : rows.rows) {
    if (row.line > last_line) break;
    try {
      starts.read_start(row, order);
    } catch (const BadRow&) {  // It was skipped then.
    }
  }
}

std::string describe(const RowReader& reader, const RowFault& fault) {
  std::string names;
  for (const std::string& name : fault.columns)
    names += (names.empty() ? "" : " and ") + quote(name);
  const char* noun = fault.columns.size() > 1 ? ", columns " : ", column ";
  return fmt::format("{} {}{}{}: {}", reader.place(), fault.line, names.empty() ? "" : noun, names,
                     fault.cause);
}

}  // namespace stemdb::io
