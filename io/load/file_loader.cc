#include "io/load/file_loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/text/column_names.h"
#include "io/text/text.h"

namespace stemdb::io {

FileLoader::FileLoader(const ImportOptions& options, ImportState& state, Evidence& evidence,
                       std::size_t file, const std::string& path, KnownLines known)
    : options_(options),
      known_(known),
      lines_(path, options.encoding, state.pace),
      reader_(open_rows(lines_, options)),
      mapping_(options, state, evidence, file),
      builder_{options, mapping_, *reader_} {
  lines_.measure(known.count);
}

std::optional<LoadedBatch> FileLoader::next() {
  const std::string& name = lines_.input().name();
  if (last_fault_) refuse(describe(*reader_, *last_fault_));
  if (waiting_.empty()) {
    const bool more = reading_.valid() ? reading_.get() : reader_->read(ahead_);
    std::swap(rows_, ahead_);
    try {
      mapping_.extend(*reader_, rows_);
      builder_.pass_over(rows_, known_.count);
      if (!more && !options_.follow) builder_.order.expect_settled();
    } catch (const AmbiguousCell& doubt) {
      throw AmbiguousCell(name + ": " + doubt.what());
    } catch (const Error& error) {
      throw Error(error.code(), name + ": " + error.what());
    }
    if (!more) return report_cut_line();
    reading_ = std::async(launch_for(options_), [this] { return reader_->read(ahead_); });
    std::erase_if(rows_.rows, [&](const auto& row) { return row.line <= known_.count; });
    std::erase_if(rows_.faults, [&](const auto& fault) { return fault.line <= known_.count; });
    waiting_.swap(rows_.rows);
  }
  // A row takes room for every vector, whether it has one or not.
  constexpr std::size_t most_numbers = std::size_t{2} << 20;
  std::size_t width = 1;
  for (const Binding& binding : mapping_.bindings) width += binding.channel.dimensions;
  const auto count =
      static_cast<std::ptrdiff_t>(std::min(waiting_.size(), most_numbers / width + 1));
  rows_.rows.assign(waiting_.begin(), waiting_.begin() + count);
  waiting_.erase(waiting_.begin(), waiting_.begin() + count);

  LoadedBatch loaded{build_batch()};
  for (const RowFault& fault : rows_.faults) report(fault, loaded);
  if (!rows_.rows.empty()) last_good_line_ = rows_.rows.back().line;
  if (!rows_.faults.empty()) last_bad_line_ = std::max(last_bad_line_, rows_.faults.back().line);
  rows_.faults.clear();
  return loaded;
}

Batch FileLoader::build_batch() {
  const bool ends_at_fault = options_.follow && !options_.skip_bad;
  while (true) {
    Batch batch = builder_.build(rows_);
    std::ranges::sort(rows_.faults, {}, &RowFault::line);
    if (!ends_at_fault || rows_.faults.empty()) return batch;
    last_fault_ = rows_.faults.front();
    rows_.faults.clear();
    std::erase_if(rows_.rows, [&](const auto& row) { return row.line > last_fault_->line; });
  }
}

void FileLoader::report(const RowFault& fault, LoadedBatch& loaded) const {
  std::string message = describe(*reader_, fault);
  if (!options_.skip_bad) refuse(message);
  loaded.skipped.push_back(std::move(message));
}

std::optional<LoadedBatch> FileLoader::report_cut_line() {
  const std::uint64_t imported_bytes = std::exchange(known_.unended_bytes, 0);
  if (imported_bytes == 0 || imported_bytes == lines_.measured_bytes()) return {};
  LoadedBatch loaded;
  report({.line = known_.count,
          .cause = "the line was imported while half written, so its event is cut short; "
                   "--skip-bad leaves that event as it is, and imports the lines after it"},
         loaded);
  return loaded;
}

KnownLines FileLoader::lines_done() const {
  if (reader_->is_document) return {reader_->items};
  if (lines_.unended_bytes() > 0 && last_bad_line_ > last_good_line_) return {last_bad_line_ - 1};
  return {lines_.number(), lines_.unended_bytes()};
}

std::vector<std::string> FileLoader::notices() const {
  std::vector<std::string> empty;
  std::vector<std::string> output;
  for (const Column& column : mapping_.columns) {
    if (!column.taken && column.name != "end") empty.push_back(column.name);
    if (is_output_column(column.name)) output.push_back(column.name);
  }
  std::vector<std::string> notices;
  const auto notice = [&](const std::string& text) {
    notices.push_back(lines_.input().name() + ": " + shorten(text, 400));
  };
  if (known_.count > 0)
    notice("passed over " + counted(known_.count, reader_->is_document ? "item" : "line") +
           " imported before the file grew");
  if (reader_->title_lines > 0) {
    notice("passed over " + counted(reader_->title_lines, "line") + " above the header");
  }
  if (reader_->unit_lines > 0) {
    notice("passed over " + counted(reader_->unit_lines, "line") + " of units below the header");
  }
  if (options_.follow && lines_.unended_bytes() > 0)
    notice("the last line has no ending, so it may be cut short");
  if (mapping_.time_is_unusual) {
    notice(fmt::format("lacks the schema's time column; took the time from '{}'",
                       fmt::join(names_of(mapping_.columns, mapping_.time), "' and '")));
  }
  if (!empty.empty()) {
    notice(fmt::format("no channel yet for columns without a value: {}", fmt::join(empty, ", ")));
  }
  if (!output.empty()) {
    notice(fmt::format("left out what the store assigns itself: {}", fmt::join(output, ", ")));
  }
  return notices;
}

}  // namespace stemdb::io
