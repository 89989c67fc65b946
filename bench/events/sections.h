// Each section prints a table or two, and throws if answers that it compares differ.
#pragma once

#include <span>

#include "bench/events/setup.h"

namespace stemdb::bench {

void measure_cues(Setup& setup);
void measure_kernels(Setup& setup);
void measure_scans(Setup& setup);
void measure_vectors(Setup& setup);
void measure_storage(Setup& setup);
void measure_indexed(Setup& setup);
void measure_logs(Setup& setup);
void measure_window(Setup& setup);
void measure_processes(Setup& setup);
void measure_arrivals(Setup& setup);
void measure_hard_cues(Setup& setup);
void measure_sequences(Setup& setup);
void measure_sequence_accuracy(Setup& setup);
void measure_counts(Setup& setup);
void measure_word_accuracy(Setup& setup);
void measure_words(Setup& setup);
void measure_recording(Setup& setup);
void measure_town(Setup& setup);

/// What the benchmark does when measure_processes() starts it again.
void run_as_child(std::span<const std::string> arguments);

}  // namespace stemdb::bench
