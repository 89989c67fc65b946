#include "io/load/batch_builder.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/infer/time_columns.h"
#include "io/load/channel_reader.h"
#include "io/text/text.h"

namespace stemdb::io {
namespace {

std::string_view remedy_for(AmbiguousTime::Cause cause) {
  switch (cause) {
    case AmbiguousTime::Cause::date_order:
      return "; give --day-first or --month-first";
    case AmbiguousTime::Cause::epoch_unit:
      return "; if it counts from 1970, give --epoch s, ms, us or ns; if from zero, --zone "
             "simulated";
    default:
      return "; give --clock-change earlier or later, or the right --input-zone";
  }
}

TimeConventions conventions_for(const ColumnMapping& mapping, const ImportOptions& options) {
  ColumnIndexes both = mapping.time;
  both.insert(both.end(), mapping.end.begin(), mapping.end.end());
  TimeConventions conventions{proven_date_order(mapping.columns, both), {}, options.clock_change};
  if (options.day_first) conventions.date_order = DateOrder::day_first;
  if (options.month_first) conventions.date_order = DateOrder::month_first;
  if (options.epoch != ImportOptions::Epoch::detect) {
    conventions.epoch_digits = 3 * (static_cast<int>(options.epoch) - 1);
  }
  return conventions;
}

class TimeReader {
 public:
  TimeReader(const RowChunk& rows, const ColumnIndexes& columns, const Zone& zone,
             const TimeConventions& conventions)
      : rows_(rows), columns_(columns), zone_(zone), conventions_(conventions) {}

  // Empty if the last of the columns is.
  std::optional<Time> read(const RowChunk::Row& row) {
    std::string_view text = rows_.text_of(rows_.slot(row, columns_.back()));
    if (columns_.size() > 1 && !text.empty()) {
      joined_ = rows_.text_of(rows_.slot(row, columns_.front()));
      if (joined_.ends_with(spreadsheet_midnight)) {
        joined_.resize(joined_.size() - spreadsheet_midnight.size());
      }
      text = (joined_ += ' ') += text;
    } else if (text.empty()) {
      if (rows_.slot(row, columns_.back()).type >= Cell::Type::strings) {
        throw BadRow("an array stands where a time is expected");
      }
      return {};
    } else if (text == last_text_) {
      return last_;
    }
    try {
      last_ = zone_.parse_time(trim(text), conventions_);
    } catch (const AmbiguousTime& doubt) {
      throw AmbiguousCell(doubt.what() + std::string{remedy_for(doubt.cause())});
    } catch (const Error& error) {
      if (error.code() != ErrorCode::invalid_argument) throw;  // The zone is missing.
      throw BadRow(error.what());
    }
    last_text_ = text;
    return last_;
  }

 private:
  const RowChunk& rows_;
  const ColumnIndexes& columns_;
  const Zone& zone_;
  const TimeConventions& conventions_;
  std::string joined_;
  std::string_view last_text_;
  Time last_{};
};

// One reading of all rows, column by column. Its batch is of use only if no row is bad.
class Pass {
 public:
  Pass(const BatchBuilder& builder, RowChunk& rows)
      : builder_(builder), mapping_(builder.mapping), rows_(rows), bad_(rows.rows.size()) {
    read_times();
    const FileMarks marks{mapping_.columns, builder.delimiter, builder.options.decimal};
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

 private:
  template <typename Read, typename Where>
  void for_each_row(bool guessed, const Read& read, const Where& column) {
    for (std::size_t i = 0; i < bad_.size(); ++i) {
      if (bad_[i] != 0) continue;
      const auto fault_of = [&](const std::exception& error) {
        const std::string& name = mapping_.columns[column()].name;
        const bool advise =
            guessed && std::string_view{error.what()}.find("--") == std::string::npos;
        return RowFault{
            rows_.rows[i].line, name,
            error.what() +
                (advise ? fmt::format(" (--kind {}=KIND overrides the inferred kind)", name) : "")};
      };
      try {
        read(i, rows_.rows[i]);
      } catch (const AmbiguousCell& doubt) {
        // The rest of an endless input will never settle it.
        if (!builder_.options.follow)
          throw AmbiguousCell(describe(builder_.file_name, fault_of(doubt)));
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
    const TimeConventions conventions = conventions_for(mapping_, builder_.options);
    TimeReader starts{rows_, mapping_.time, builder_.zone, conventions};
    batch.times.resize(bad_.size(), mapping_.stamps() ? now() : earliest_time);
    const auto read_start = [&](std::size_t i, const RowChunk::Row& row) {
      const auto time = starts.read(row);
      const bool is_blank = rows_.slot(row, mapping_.time.front()).size == 0;
      if (!time && !(is_blank && mapping_.stamps())) throw BadRow("the row has no time");
      if (time) batch.times[i] = *time;
    };
    if (!mapping_.time.empty())
      for_each_row(false, read_start, [&] { return mapping_.time.back(); });
    if (mapping_.end.empty()) return;

    TimeReader ends{rows_, mapping_.end, builder_.zone, conventions};
    batch.ends.resize(bad_.size());
    const auto read_end = [&](std::size_t i, const RowChunk::Row& row) {
      const auto end = ends.read(row);
      if (end && *end < batch.times[i]) throw BadRow("the event ends before it starts");
      const bool own_date = mapping_.time.empty() || mapping_.end.front() != mapping_.time.front();
      if (!end && own_date && rows_.slot(row, mapping_.end.front()).size > 0) {
        throw BadRow("the end has a date but no clock time");
      }
      batch.ends[i] = end;
    };
    for_each_row(false, read_end, [&] { return mapping_.end.back(); });
  }

  void read_channel(const Binding& binding, const FileMarks& marks) {
    std::vector<NumberReader> numbers;
    numbers.reserve(binding.columns.size());
    for (const std::size_t index : binding.columns) {
      numbers.emplace_back(*mapping_.columns[index].notation, marks);
    }
    ChannelReader reader{binding, rows_, std::move(numbers)};
    for_each_row(
        binding.guessed, [&](std::size_t /*i*/, const RowChunk::Row& row) { reader.add(row); },
        [&] { return reader.column(); });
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

Batch BatchBuilder::build(RowChunk& rows) const {
  while (!rows.rows.empty()) {
    Pass pass{*this, rows};
    if (!pass.remove_bad_rows()) return std::move(pass.batch);
    if (!options.skip_bad) break;
  }
  return {};
}

std::string describe(const std::string& file_name, const RowFault& fault) {
  return fmt::format("{}, line {}{}: {}", file_name, fault.line,
                     fault.column.empty() ? "" : ", column " + quote(fault.column), fault.cause);
}

}  // namespace stemdb::io
