// Measures fields: against a scalar search if given the lobby, or as nodes multiply.
#include <fmt/format.h>

#include <exception>

#include "bench/fields/costs.h"
#include "bench/fields/crowd.h"
#include "bench/fields/scalar_field.h"
#include "bench/paper/coding.h"
#include "bench/support/stopwatch.h"
#include "stemdb/nodes.h"
#include "stemdb/store.h"
#include "tools/demo/temporary_folder.h"

namespace stemdb::bench {
namespace {

template <class Measure>
double median_of(int runs, Measure measure) {
  std::vector<double> results;
  while (std::ssize(results) < runs) results.push_back(measure());
  std::ranges::sort(results);
  return results[runs / 2];
}

// `event_inputs` lacks the place, which the scalar search learns first.
void race(const char* coding, Schema schema, const Field& event_field, const Batch& batch,
          const std::vector<ScalarChannel>& place_inputs, std::vector<ScalarChannel> event_inputs) {
  schema.add(event_field);
  std::vector<NodeId> expected;
  event_inputs.emplace_back();
  const double scalar = median_of(3, [&] {
    return microseconds_for([&] {
      event_inputs.back() = symbol_channel(learn_by_scalar_search(schema.fields[0], place_inputs));
      expected = learn_by_scalar_search(event_field, event_inputs);
    });
  });

  std::uint64_t nodes = 0;
  std::size_t same = 0;
  const double ours = median_of(3, [&] {
    const tools::TemporaryFolder folder;
    Store store = Store::open(folder.path() / "lobby.stem", schema);
    const double elapsed = microseconds_for([&] { store.append(batch); });
    nodes = Nodes(store, event_field.name).size();
    same = 0;
    for (const Event& event : store.select()) {
      same += event.nodes.at(event_field.name) == expected[event.id - 1] ? 1 : 0;
    }
    return elapsed;
  });
  const auto events = static_cast<double>(expected.size());
  fmt::print("| {} | {} | {} of {} | {:.2f} | {:.2f} | {:.1f}x |\n", coding, nodes, same,
             expected.size(), scalar / events, ours / events, scalar / ours);
}

void race_on_lobby(const char* xml_folder) {
  const auto sightings = paper::read_caviar(xml_folder);
  fmt::print("| Coding | Event nodes | Same node | Scalar, µs an event | stemdb | Ratio |\n");
  fmt::print("|---|--:|--:|--:|--:|--:|\n");

  const Batch bits = paper::paper_batch(sightings, paper::paper_patterns(sightings));
  const auto unit_box = [&](paper::Input input) {
    const auto& numbers = bits.columns[input].numbers;
    return box_channel(numbers, std::vector<int>(numbers.size() / sightings.size(), 1));
  };
  race("The paper's", paper::paper_schema(), paper::paper_event_field(), bits,
       {unit_box(paper::coordinate), unit_box(paper::landmark)},
       {unit_box(paper::object), unit_box(paper::activity), unit_box(paper::moment)});

  const Batch labels = paper::product_batch(sightings);
  std::vector<double> seconds;
  for (const Time time : labels.times) {
    seconds.push_back(std::chrono::duration<double>(time - labels.times[0]).count());
  }
  race("stemdb's", paper::product_schema(), paper::product_event_field(), labels,
       {box_channel(labels.columns[2].numbers, {paper::frame_width, paper::frame_height}),
        symbol_channel(labels.columns[3].codes)},
       {set_channel(labels.columns[0]), symbol_channel(labels.columns[1].codes),
        box_channel(seconds, {86'400})});
}

// One write goes from 10% below `nodes` up to it, so the cost includes reading and writing pages.
void measure_at(std::uint64_t nodes, const std::vector<std::string>& channels, double vigilance) {
  constexpr int single_appends = 201;
  const tools::TemporaryFolder folder;
  const auto path = folder.path() / "crowd.stem";
  Crowd crowd;
  const auto append_one = [&crowd](auto open) {
    const Event event = crowd.next(1).front();
    return microseconds_for([&] { open().append(event); });
  };

  std::optional<Store> store = Store::open(path, Crowd::schema(channels, vigilance));
  const auto held = [&] { return Nodes(*store, "event").size(); };
  const std::uint64_t step = nodes / 10;
  while (held() < nodes - step)
    store->append(crowd.next(std::max(nodes - step - held(), step / 10)));
  const auto events = crowd.next(step);
  const double batch = microseconds_for([&] { store->append(events); }) / static_cast<double>(step);
  const std::uint64_t reached = held();
  const double single =
      median_of(single_appends, [&] { return append_one([&] { return *store; }); });
  store.reset();
  const double reopened =
      median_of(single_appends, [&] { return append_one([&] { return Store::open(path); }); });
  fmt::print("| {} at {} | {} | {:.2f} | {:.0f} | {:.0f} |\n", fmt::join(channels, ", "), vigilance,
             reached, batch, single, reopened);
}

void measure_growth() {
  fmt::print(
      "| Field | Nodes | In a batch, µs an event | One durable append | Open and append |\n");
  fmt::print("|---|--:|--:|--:|--:|\n");
  const auto measure = [](const std::vector<std::string>& channels, double vigilance) {
    for (const std::uint64_t nodes : {50'000, 500'000}) measure_at(nodes, channels, vigilance);
  };
  measure({"objects", "activity", "position", "time"}, 0.99);
  measure({"objects", "activity", "position", "time_of_day"}, 0.95);
  measure({"position"}, 0.997);
}

void run_section(const std::string& name) {
  if (name == "growth") return measure_growth();
  if (name == "embeddings") return measure_embeddings();
  if (name == "heap") return measure_heap();
  if (name == "recall") return measure_recall();
  race_on_lobby(name.c_str());
}

}  // namespace
}  // namespace stemdb::bench

int main(int argc, char** argv) {
  if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
    std::fputs(
        "usage: stemdb_fields_bench [growth | embeddings | heap | recall | CAVIAR_XML_FOLDER]\n",
        stderr);
    return 2;
  }
  try {
    stemdb::bench::run_section(argc == 2 ? argv[1] : "growth");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "stemdb_fields_bench: %s\n", error.what());
    return 1;
  }
}
