#include "engine/upkeep/alter/rewrite.h"

#include <deque>

#include "engine/upkeep/alter/column_converter.h"
#include "engine/write/event_encoder.h"
#include "query/select/row_cursor.h"
#include "storage/table/run_builder.h"

namespace stemdb::engine::upkeep {
namespace {

class TableRewrite {
 public:
  TableRewrite(const AlterationPlan& plan, const query::Source& source, Draft& draft)
      : source_(source), draft_(draft), kept_(plan.kept_columns()) {
    for (const std::string& name : plan.converted) {
      converters_.emplace_back(source, source.catalog.schema.channel(name),
                               draft.catalog().schema.channel(plan.new_name(name)),
                               plan.request.missing);
    }
  }

  void fill(storage::Table& table) {
    storage::RunBuilder builder{draft_.records(), draft_.catalog().layout};
    storage::Rows out{draft_.catalog().layout.size()};
    query::scan_rows(source_, {}, [&](const storage::Rows& rows) {
      for (std::size_t next = 0; next < rows.size(); out.truncate(0)) {
        next = take_some(rows, next, out);
        builder.add(out, out.all());
      }
    });
    if (const auto run = builder.finish()) table.runs.push_back(*run);
    storage::expect(table.extent().rows == source_.table.extent().rows, "a table lacks rows");
  }

 private:
  // A few codes can become much text, so it may stop early. Returns where.
  std::size_t take_some(const storage::Rows& rows, std::size_t first, storage::Rows& out) {
    storage::Order taken;
    for (std::size_t bytes = 0, row = first; row < rows.size() && bytes < query::max_batch_weight;
         ++row) {
      for (ColumnConverter& converter : converters_)
        bytes += convert_cell(converter, rows, row, out);
      taken.push_back(row);
      draft_.checkpoint();
    }
    out.append_times(rows, taken);
    const storage::RowRange range{first, first + taken.size()};
    for (const auto& [from, to] : kept_) out.columns[to].append(rows.columns[from], range);
    return range.end;
  }

  // Returns the bytes that it takes.
  std::size_t convert_cell(ColumnConverter& converter, const storage::Rows& rows, std::size_t row,
                           storage::Rows& out) {
    const storage::Column& cells = rows.columns[converter.column()];
    storage::Column& column = out.columns[draft_.catalog().column_of(converter.to())];
    if (cells.has(row)) {
      if (const auto& value = converter(cells, row).after) {
        encode_value(draft_, converter.to(), *value, column);
        return column.bytes({column.size() - 1, column.size()}).size();
      }
    }
    column.push_missing();
    return 0;
  }

  const query::Source& source_;
  Draft& draft_;
  std::map<std::size_t, std::size_t> kept_;
  std::deque<ColumnConverter> converters_;
};

}  // namespace

void rewrite_tables(const AlterationPlan& plan, Draft& draft) {
  const auto before = draft.view();
  draft.recast(Definition{plan.catalog}, plan.kept_columns());
  for (const auto id : {storage::TableId::events, storage::TableId::mems}) {
    const auto table = before->of(id);
    TableRewrite{plan, table->source(), draft}.fill(draft.table(id));
  }
}

}  // namespace stemdb::engine::upkeep
