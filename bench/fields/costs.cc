#include "bench/fields/costs.h"

#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <functional>
#include <stdexcept>
#include <utility>

#include "bench/events/heap_watch.h"
#include "bench/fields/crowd.h"
#include "bench/support/stopwatch.h"
#include "stemdb/nodes.h"
#include "stemdb/store.h"
#include "stemdb/upkeep.h"
#include "tools/demo/temporary_folder.h"

namespace stemdb::bench {
namespace {

// The processor's time, which leaves out waiting for the disk.
template <class Work>
double busy_seconds_for(Work work) {
  timespec before{};
  timespec after{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &before);
  work();
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &after);
  return static_cast<double>(after.tv_sec - before.tv_sec) +
         static_cast<double>(after.tv_nsec - before.tv_nsec) / 1e9;
}

double megabytes_in(const std::filesystem::path& path) {
  return static_cast<double>(std::filesystem::file_size(path)) / 1e6;
}

// Each vector is one of some random centres, if there are any, plus so much noise of its own.
// Those that are blended take a random share of every centre.
struct Cloud {
  const char* name;
  std::size_t parts;
  double vigilance = 0.9;
  std::size_t centres = 0;
  double noise = 1;
  bool blended = false;

  [[nodiscard]] Batch batch(std::size_t count) const {
    std::mt19937_64 random{1};
    std::normal_distribution<double> normal;
    std::vector<double> middles(std::max<std::size_t>(centres, 1) * parts);
    std::generate_n(middles.begin(), centres * parts, [&] { return normal(random); });
    Batch batch{.columns = {{.channel = "embedding"}}};
    for (std::size_t row = 0; row < count; ++row) {
      batch.times.emplace_back(std::chrono::seconds{row});
      Vector middle(parts);
      for (std::size_t turn = 0; turn < (blended ? centres : 1); ++turn) {
        const std::size_t centre = blended ? turn : random() % (middles.size() / parts);
        const double share = blended ? normal(random) : 1;
        for (std::size_t part = 0; part < parts; ++part)
          middle[part] += share * middles[centre * parts + part];
      }
      for (std::size_t part = 0; part < parts; ++part) {
        batch.columns[0].numbers.push_back(middle[part] + noise * normal(random));
      }
    }
    return batch;
  }
  [[nodiscard]] Schema schema() const {
    return Schema{}.add(Channel::embedding("embedding", parts));
  }
  [[nodiscard]] Field field() const { return {"event", {"embedding"}, {vigilance}}; }
};

struct FieldCost {
  double seconds = HUGE_VAL;
  std::uint64_t nodes = 0;
  double append_seconds = HUGE_VAL;  // For one more event.
  // These two are in sizes of the file without the field.
  double file = 0;
  double compacted = 0;
};

// Times are the least of several runs.
FieldCost cost_of(const Cloud& cloud, std::size_t count, int runs) {
  const Batch batch = cloud.batch(count);
  FieldCost cost;
  for (int run = 0; run < runs; ++run) {
    const tools::TemporaryFolder folder;
    const auto path = folder / "cloud.stem";
    std::optional<Store> store = Store::open(path, cloud.schema());
    store->append(batch);
    const double before = megabytes_in(path);
    malloc_trim(0);  // Or only small runs would find their memory ready.
    cost.seconds =
        std::min(cost.seconds, busy_seconds_for([&] { store->add_field(cloud.field()); }));
    cost.nodes = Nodes(*store, "event").size();
    cost.file = megabytes_in(path) / before;
    const Batch one = cloud.batch(1);
    for (int again = 0; again < 5; ++again) {
      cost.append_seconds =
          std::min(cost.append_seconds, busy_seconds_for([&] { store->append(one); }));
    }
    store.reset();
    compact(path);
    cost.compacted = megabytes_in(path) / before;
  }
  return cost;
}

// Returns the field, which the store does not have yet.
Field store_crowd(const std::filesystem::path& path, std::size_t count,
                  const std::vector<std::string>& channels, double vigilance) {
  constexpr std::size_t step = 10'000;
  Schema schema = Crowd::schema(channels, vigilance);
  Field field = std::exchange(schema.fields, {}).front();
  Store store = Store::open(path, schema);
  Writer writer = store.write();
  Crowd crowd;
  for (std::size_t done = 0; done < count; done += step) {
    for (const Event& event : crowd.next(step)) writer.append(event);
  }
  writer.commit();
  return field;
}

// The median over 21 cues. `ask` returns the nodes that it found.
void race_scan(const std::filesystem::path& path, const char* question,
               const std::function<std::vector<NodeId>(const Nodes&, std::size_t cue)>& ask) {
  constexpr std::size_t cues = 21;
  std::vector<double> medians;
  std::vector<std::vector<NodeId>> answers(cues);
  std::uint64_t size = 0;
  for (const bool prune : {false, true}) {
    const Nodes nodes{Store::open(path, {.prune = prune}), "event"};
    size = nodes.size();
    std::vector<double> times;
    for (std::size_t cue = 0; cue < cues; ++cue) {
      std::vector<NodeId> answer;
      times.push_back(busy_seconds_for([&] { answer = ask(nodes, cue); }) * 1e3);
      if (prune && answer != answers[cue]) throw std::logic_error("the tree and the scan disagree");
      answers[cue] = answer;
    }
    std::ranges::sort(times);
    medians.push_back(times[cues / 2]);
  }
  fmt::print("| {} | {} | {:.2f} | {:.2f} | {:.1f}x |\n", question, size, medians[0], medians[1],
             medians[0] / medians[1]);
}

std::vector<NodeId> recalled(const Nodes& nodes, const Cue& cue) {
  std::vector<NodeId> ids;
  for (const NodeHit& hit : nodes.recall(cue)) ids.push_back(hit.node.id);
  return ids;
}

void recall_in_crowds() {
  const std::vector<Event> seen = Crowd{}.next(100);
  const auto at = [&](std::size_t cue) {
    return Cue{}.near("position", seen[cue].vector("position"));
  };
  const tools::TemporaryFolder folder;
  const auto crowd_with = [&](const char* name, const std::vector<std::string>& channels,
                              double vigilance) {
    auto path = folder / name;
    const Field field = store_crowd(path, 500'000, channels, vigilance);
    Store::open(path).add_field(field);
    return path;
  };
  const auto places = crowd_with("places.stem", {"position"}, 0.997);
  race_scan(places, "The 10 nearest a position",
            [&](const Nodes& nodes, std::size_t cue) { return recalled(nodes, at(cue)); });
  race_scan(places, "Complete a position",
            [&](const Nodes& nodes, std::size_t cue) { return nodes.complete(at(cue)).nodes; });
  race_scan(places, "A filter that half of them pass", [](const Nodes& nodes, std::size_t) {
    return recalled(nodes, Cue{}.where(Cue{}.inside("position", {Range{0, 0.5}, {}, {}})));
  });
  const auto routines =
      crowd_with("routines.stem", {"objects", "activity", "position", "time_of_day"}, 0.95);
  race_scan(routines, "Four channels, by three of them", [&](const Nodes& nodes, std::size_t cue) {
    return recalled(nodes, at(cue)
                               .is("objects", seen[cue].labels("objects")[0])
                               .is("activity", seen[cue].label("activity")));
  });
  race_scan(routines, "Four channels, by position alone",
            [&](const Nodes& nodes, std::size_t cue) { return recalled(nodes, at(cue)); });
}

void recall_in_cloud(const Cloud& cloud) {
  const tools::TemporaryFolder folder;
  const auto path = folder / "cloud.stem";
  const Batch batch = cloud.batch(20'000);
  Store::open(path, cloud.schema().add(cloud.field())).append(batch);
  const auto like = [&](std::size_t row) {
    const double* first = &batch.columns[0].numbers[row * cloud.parts];
    return Cue{}.near("embedding", Vector(first, first + cloud.parts));
  };
  race_scan(path, fmt::format("{} embeddings, the 10 nearest", cloud.name).c_str(),
            [&](const Nodes& nodes, std::size_t cue) { return recalled(nodes, like(cue)); });
  race_scan(path, fmt::format("{} embeddings, complete one", cloud.name).c_str(),
            [&](const Nodes& nodes, std::size_t cue) { return nodes.complete(like(cue)).nodes; });
}

}  // namespace

void measure_embeddings() {
  fmt::print(
      "| Embeddings | Parts | Vigilance | Nodes | 2,000, ms | 20,000, ms | Ratio | File | "
      "Compacted | One append, ms |\n");
  fmt::print("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
  for (const Cloud& cloud :
       {Cloud{"Random", 128}, Cloud{"Random", 384}, Cloud{"Random", 768}, Cloud{"Random", 384, 0.8},
        Cloud{"All at cosine 0.8", 384, 0.9, 1, 0.5},
        Cloud{"100 loose clusters", 384, 0.9, 100, 0.5},
        Cloud{"100 tight clusters", 384, 0.9, 100, 0.09},
        Cloud{"5 tight clusters", 384, 0.9, 5, 0.09}, Cloud{"Blends of 4", 64, 0.98, 4, 0, true},
        Cloud{"Blends of 4", 384, 0.98, 4, 0, true}}) {
    const FieldCost few = cost_of(cloud, 2'000, 5);
    const FieldCost many = cost_of(cloud, 20'000, 2);
    fmt::print("| {} | {} | {} | {} | {:.0f} | {:.0f} | {:.0f}x | {:.1f}x | {:.1f}x | {:.1f} |\n",
               cloud.name, cloud.parts, cloud.vigilance, many.nodes, few.seconds * 1e3,
               many.seconds * 1e3, many.seconds / few.seconds, many.file, many.compacted,
               many.append_seconds * 1e3);
  }
}

void measure_heap() {
  fmt::print("| Field | Nodes | Peak heap, MB | Processor, s | Elapsed, s | File grows by, MB |\n");
  fmt::print("|---|--:|--:|--:|--:|--:|\n");
  const auto measure = [](const std::vector<std::string>& channels, double vigilance) {
    const tools::TemporaryFolder folder;
    const auto path = folder / "crowd.stem";
    const Field field = store_crowd(path, 1'500'000, channels, vigilance);
    const double before = megabytes_in(path);
    Store store = Store::open(path);
    malloc_trim(0);
    HeapWatch heap{getpid()};
    double busy = 0;
    const double elapsed =
        microseconds_for([&] { busy = busy_seconds_for([&] { store.add_field(field); }); });
    const double peak = heap.peak_megabytes();
    fmt::print("| {} at {} | {} | {:.0f} | {:.1f} | {:.1f} | {:.0f} |\n", fmt::join(channels, ", "),
               vigilance, Nodes(store, field.name).size(), peak, busy, elapsed / 1e6,
               megabytes_in(path) - before);
  };
  measure({"position"}, 0.9985);
  measure({"objects", "activity", "position", "time"}, 0.99);
  measure({"objects", "activity", "position", "time_of_day"}, 0.97);
}

void measure_recall() {
  fmt::print("| Question | Nodes | Scan, ms | Tree, ms | Ratio |\n");
  fmt::print("|---|--:|--:|--:|--:|\n");
  recall_in_crowds();
  recall_in_cloud({"Random", 384});
  recall_in_cloud({"Clustered", 384, 0.9, 100, 0.5});
}

}  // namespace stemdb::bench
