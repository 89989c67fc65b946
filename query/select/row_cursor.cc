#include "query/select/row_cursor.h"

#include "query/matchers/matchers.h"
#include "query/select/run_cursor.h"

namespace stemdb::query {
namespace {

Traversal course_of(const Source& source, const Selection& selection,
                    std::optional<storage::Position> after) {
  if (selection.interval.to < selection.interval.from) {
    throw Error(ErrorCode::invalid_argument, "the interval ends before it starts");
  }
  Cue filter = Cue{}.where(selection.where);
  if (has_latest(filter)) filter.filters.push_back({"time", selection.interval});
  return {source,
          Plan{source, filter},
          Span::of(selection.interval),
          selection.reverse,
          after,
          selection.channels ? columns_named(source.catalog, *selection.channels)
                             : std::vector(source.catalog.layout.size(), true)};
}

}  // namespace

void add_channels_of(const Cue& cue, std::vector<std::string>& channels) {
  for (const Term& term : cue.terms) channels.push_back(term.channel);
  for (const Term& term : cue.filters) channels.push_back(term.channel);
}

std::vector<bool> columns_named(const storage::Catalog& catalog,
                                std::span<const std::string> names) {
  std::vector<bool> wanted(catalog.layout.size());
  for (const std::string& name : names) {
    if (is_built_in(name) || name == "end") continue;
    const Field* field = catalog.schema.find_field(name);
    wanted[field != nullptr ? catalog.column_of(*field)
                            : catalog.column_of(catalog.schema.channel(name))] = true;
  }
  return wanted;
}

class RowCursor::Merge {
 public:
  Merge(const Source& source, const Selection& selection, std::optional<storage::Position> after)
      : source_(source), traversal_(course_of(source_, selection, after)), space_(source) {
    runs_.reserve(source.table.runs.size());
    for (const storage::Subtree& run : source.table.runs)
      runs_.emplace_back(traversal_, run, space_);
  }

  std::size_t next(storage::Rows& out, std::size_t least_rows, std::size_t max_rows) {
    const std::size_t first = out.size();
    std::size_t count = 0;
    while (count < least_rows && out.weight({first, out.size()}) < max_batch_weight) {
      RunCursor* leader = nullptr;
      storage::Position lead;
      std::optional<storage::Position> runner_up;
      for (RunCursor& run : runs_) {
        const auto position = run.peek();
        if (!position) continue;
        if (leader == nullptr || traversal_.precedes(*position, lead)) {
          if (leader != nullptr) runner_up = lead;
          leader = &run;
          lead = *position;
        } else if (!runner_up || traversal_.precedes(*position, *runner_up)) {
          runner_up = position;
        }
      }
      if (leader == nullptr) break;
      count += leader->take(out, max_rows - count, runner_up);
    }
    return count;
  }

  [[nodiscard]] const std::vector<bool>& wanted() const { return traversal_.wanted; }

 private:
  Source source_;
  Traversal traversal_;
  Workspace space_;
  std::vector<RunCursor> runs_;
};

RowCursor::RowCursor(const Source& source, const Selection& selection,
                     std::optional<storage::Position> after)
    : merge_(std::make_unique<Merge>(source, selection, after)) {}

RowCursor::~RowCursor() = default;

const std::vector<bool>& RowCursor::wanted() const { return merge_->wanted(); }

std::size_t RowCursor::next(storage::Rows& out, std::size_t max_rows) {
  return merge_->next(out, max_rows, max_rows);
}

std::size_t RowCursor::next_few(storage::Rows& out, std::size_t max_rows) {
  constexpr std::size_t few = 256;
  return merge_->next(out, std::min(few, max_rows), max_rows);
}

}  // namespace stemdb::query
