// Reproduces Chang and Tan (IJCAI 2017) from CAVIAR's XML, and prints the results as Markdown.
#include <fmt/format.h>
#include <fmt/os.h>

#include <array>
#include <exception>
#include <functional>

#include "bench/paper/experiments.h"
#include "tools/demo/temporary_folder.h"

namespace stemdb::paper {
namespace {

constexpr int trials = 5000;
constexpr int interval_trials = 1000;

struct Condition {
  int setting;
  Comparison result;
};

struct Method {
  const char* name;
  Outcome Comparison::*outcome;
};

constexpr std::array<Method, 4> methods{{
    {"STEM", &Comparison::stem},
    {"GAM", &Comparison::gam},
    {"stemdb's coding", &Comparison::product},
    {"stemdb's coding, through `place`", &Comparison::product_through},
}};

void print_table(const char* heading, const std::vector<Condition>& conditions,
                 std::size_t method_count, double Outcome::*figure, int decimals) {
  fmt::print("\n| {} |", heading);
  for (const Condition& condition : conditions) fmt::print(" {} |", condition.setting);
  fmt::print("\n|---|");
  for (std::size_t column = 0; column < conditions.size(); ++column) fmt::print("--:|");
  for (const Method& method : std::span{methods}.first(method_count)) {
    fmt::print("\n| {} |", method.name);
    for (const Condition& condition : conditions) {
      fmt::print(" {:.{}f} |", condition.result.*method.outcome.*figure, decimals);
    }
  }
  fmt::print("\n");
}

void print_costs(const char* coding, const Encoded& encoded) {
  fmt::print("| {} | {} | {} | {:.2f} | {:.0f} |\n", coding, encoded.store.size(),
             Nodes(encoded.store, "place").size(), encoded.microseconds_per_event,
             encoded.bytes_per_event);
}

// One block of rows for each experiment, as plot.gnuplot reads them.
void write_plot_data(const char* path, std::initializer_list<std::vector<Condition>> experiments) {
  auto file = fmt::output_file(path);
  for (const auto& conditions : experiments) {
    for (const Condition& condition : conditions) {
      const Comparison& result = condition.result;
      file.print("{} {} {} {}\n", condition.setting, result.stem.accuracy, result.gam.accuracy,
                 result.product.accuracy);
    }
    file.print("\n\n");
  }
  file.close();
}

void run(const char* xml_folder, const char* plot_data) {
  const tools::TemporaryFolder folder;
  Experiments experiments(read_caviar(xml_folder), folder.path());
  fmt::print("| Coding | Events | Places | Encode, µs an event | Bytes an event |\n");
  fmt::print("|---|--:|--:|--:|--:|\n");
  print_costs("The paper's", experiments.paper());
  print_costs("stemdb's", experiments.product());

  std::vector<Condition> noisy;
  for (int percent = 0; percent <= 50; percent += 10) {
    noisy.push_back({percent, experiments.noisy_cues(percent / 100.0, trials)});
  }
  print_table("Accuracy in %, by error rate in %", noisy, 2, &Outcome::accuracy, 1);
  print_table("Recall in µs, by error rate in %", noisy, 2, &Outcome::microseconds, 0);

  std::vector<Condition> partial;
  for (int kept = input_count; kept >= 1; --kept) {
    partial.push_back({kept, experiments.partial_cues(kept, trials)});
  }
  print_table("Accuracy in %, by inputs kept", partial, 4, &Outcome::accuracy, 1);
  print_table("Recall error, by inputs kept", partial, 4, &Outcome::error, 3);
  print_table("Recall in µs, by inputs kept", partial, 4, &Outcome::microseconds, 0);

  fmt::print("\n{} of {} intervals returned exactly their events.\n",
             experiments.exact_intervals(interval_trials), interval_trials);
  if (plot_data != nullptr) write_plot_data(plot_data, {noisy, partial});
}

}  // namespace
}  // namespace stemdb::paper

int main(int argc, char** argv) {
  if (argc < 2 || argc > 3 || argv[1][0] == '-') {
    std::fputs("usage: stemdb_paper CAVIAR_XML_FOLDER [PLOT_DATA_FILE]\n", stderr);
    return 2;
  }
  try {
    stemdb::paper::run(argv[1], argc == 3 ? argv[2] : nullptr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "stemdb_paper: %s\n", error.what());
    return 1;
  }
}
