// Decides what each column of one file is for, as its values appear.
#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "io/infer/time_columns.h"
#include "io/read/row_reader.h"
#include "stemdb/io.h"

namespace stemdb::io {

/// What the files of one import share.
struct ImportState {
  Schema schema{};                       ///< The store's, and the channels added so far.
  std::set<std::string> guessed{};       ///< Channels whose kind this import inferred.
  std::set<std::string> stated{};        ///< Channels of --schema.
  std::set<std::string> columns_seen{};  ///< By key.
  std::set<std::string> channels_read{};
  std::string earlier_input_zone{};  ///< The last --input-zone that the store was given.
  bool states_time = false;          ///< There is a --schema, and it or the store names the time.
  Pace pace{};
  std::string store_name{};  ///< As a shell word, for messages.
  /// The labels that a symbol channel had before the import. Any thread may call it.
  std::function<std::vector<std::string>(const std::string& channel)> stored_labels{};
  /// Gains each stored symbol that is given a sentence which no label can hold.
  std::set<std::string>* outgrown = nullptr;

  /// The end of a message, for a channel whose values belie its stored kind.
  [[nodiscard]] std::string advise_alter(const std::string& channel, std::string_view kind,
                                         std::string_view more = {}) const;
};

class ColumnMapping {
 public:
  ColumnMapping(const ImportOptions& options, ImportState& state, Evidence& evidence,
                std::size_t file)
      : options_(options),
        state_(state),
        evidence_(evidence),
        file_(file),
        zone_(options.input_zone ? Zone{*options.input_zone} : Zone{state.schema}) {}

  /// Finds a use for each column that has a value in `rows`, and adds the channels that this takes
  /// to the schema. Throws invalid_argument.
  void extend(const RowReader& reader, const RowChunk& rows);

  Columns columns;
  Naming naming = Naming::tidy;
  ColumnIndexes time;  ///< Empty if every row is stamped.
  ColumnIndexes end;
  std::vector<Binding> bindings;
  bool time_is_unusual = false;  ///< The schema names other columns, which the file lacks.

  [[nodiscard]] TimeCells time_cells(const RowChunk& rows) const;
  [[nodiscard]] const ImportState& state() const { return state_; }

  /// Whether a row without a time gets the present.
  [[nodiscard]] bool stamps() const {
    return options_.follow && state_.schema.zone != simulated_zone;
  }

 private:
  void add_column(const std::string& name);
  void take_named_times();
  void guess_times(const RowChunk& rows);
  void take(const ColumnIndexes& indexes);
  void bind_known_channels();
  void bind_inferred(Binding binding);
  void bind(const Channel& channel, const ColumnIndexes& indexes);
  void check_symbol_fits(Binding& binding) const;
  [[nodiscard]] bool is_bound(const std::string& channel) const;

  const ImportOptions& options_;
  ImportState& state_;
  Evidence& evidence_;
  std::size_t file_;
  Zone zone_;  // Of times without an offset.
  bool has_begun_ = false;
};

}  // namespace stemdb::io
