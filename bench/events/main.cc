// Measures stemdb on years of events, beside its peers. docs/performance.md gives the method.
#include <fmt/core.h>

#include <algorithm>

#include "bench/events/sections.h"
#include "tools/demo/temporary_folder.h"

namespace stemdb::bench {
namespace {

constexpr std::array<std::pair<std::string_view, void (*)(Setup&)>, 18> sections{{
    {"processes", measure_processes},
    {"cues", measure_cues},
    {"kernels", measure_kernels},
    {"scans", measure_scans},
    {"vectors", measure_vectors},
    {"storage", measure_storage},
    {"indexed", measure_indexed},
    {"logs", measure_logs},
    {"window", measure_window},
    {"arrivals", measure_arrivals},
    {"hard", measure_hard_cues},
    {"sequences", measure_sequences},
    {"accuracy", measure_sequence_accuracy},
    {"counts", measure_counts},
    {"locomo", measure_word_accuracy},
    {"words", measure_words},
    {"recording", measure_recording},
    {"town", measure_town},
}};

constexpr const char* usage = R"(usage: stemdb_events_bench [OPTION]... [SECTION]...
  --quick          a twelfth of the data
  --python PYTHON  one that has duckdb and numpy, to measure DuckDB too
  --data FOLDER    holds caviar/, aras/ or locomo/, to measure those real logs too
  --keep FOLDER    keep the large stores there, and use them again
Sections: processes cues kernels scans vectors storage indexed logs window arrivals hard
sequences accuracy counts locomo words recording town. The default is all.
)";

int run(const std::vector<std::string>& arguments) {
  if (!arguments.empty() && arguments[0] == "--child") {
    run_as_child(std::span{arguments}.subspan(1));
    return 0;
  }
  const tools::TemporaryFolder temporary;
  Setup::Choices choices{.folder = temporary.path()};
  std::vector<void (*)(Setup&)> chosen;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    const bool has_value = word + 1 != arguments.end();
    const auto* section = std::find_if(sections.begin(), sections.end(),
                                       [&](const auto& one) { return one.first == *word; });
    if (section != sections.end()) {
      chosen.push_back(section->second);
    } else if (*word == "--quick") {
      choices.quick = true;
    } else if (*word == "--python" && has_value) {
      choices.python = *++word;
    } else if (*word == "--data" && has_value) {
      choices.data = *++word;
    } else if (*word == "--keep" && has_value) {
      std::filesystem::create_directories(choices.folder = *++word);
    } else {
      fmt::print(stderr, "{}", usage);
      return 2;
    }
  }
  if (chosen.empty()) {
    for (const auto& section : sections) chosen.push_back(section.second);
  }
  fmt::print("stemdb {} on {}. Times are the median, then the 99th percentile.\n", version(),
             supported_kernels()[0]);
  Setup setup{choices};
  for (const auto measure : chosen) measure(setup);
  return 0;
}

}  // namespace
}  // namespace stemdb::bench

int main(int argc, char** argv) {
  try {
    return stemdb::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "stemdb_events_bench: %s\n", error.what());
    return 1;
  }
}
