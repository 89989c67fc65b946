// Writes the man page to the file that its argument names.
#include <fstream>
#include <iostream>

#include "io/text/text.h"
#include "stemdb/store.h"
#include "tools/cli/command.h"

namespace stemdb::tools {
namespace {

// One line of text, which roff will not take for a request or restyle.
std::string roff(std::string_view text) {
  std::string out = "\\&";
  for (const char character : text) {
    switch (character) {
      case '\\':
        out += "\\e";
        break;
      case '-':
        out += "\\-";
        break;
      case '\'':
        out += "\\(aq";
        break;
      case '~':
        out += "\\(ti";
        break;
      default:
        out += character;
    }
  }
  return out + '\n';
}

void write_verbatim(std::ostream& out, std::string_view lines) {
  out << ".PP\n.EX\n";
  io::for_each_part(lines, "\n", [&](std::string_view line) { out << roff(line); });
  out << ".EE\n";
}

std::string usage_of(const Parameter& parameter) {
  using Count = Parameter::Count;
  std::string usage = parameter.name + (parameter.value.empty() ? "" : " " + parameter.value);
  const bool repeats = parameter.count == Count::any || parameter.count == Count::at_least_one;
  return repeats ? usage + "..." : usage;
}

void write_command(std::ostream& out, const std::string& parent, const Command& command) {
  const std::string name = parent + ' ' + command.name;
  std::string synopsis = name;
  for (const Parameter& parameter : command.parameters) {
    if (parameter.name.starts_with('-')) continue;
    const bool optional =
        parameter.count == Parameter::Count::optional || parameter.count == Parameter::Count::any;
    synopsis += optional ? " [" + usage_of(parameter) + ']' : ' ' + usage_of(parameter);
  }
  out << ".SS\n" << roff(synopsis) << roff(command.summary + '.');
  for (const Parameter& parameter : command.parameters) {
    out << ".TP\n.B\n" << roff(usage_of(parameter)) << roff(parameter.help);
  }
  if (!command.notes.empty()) write_verbatim(out, command.notes);
  std::string examples;
  for (const std::string& example : command.examples) examples += "\n  " + example;
  if (!examples.empty()) write_verbatim(out, "Examples:" + examples);
  for (const Command& each : command.subcommands) write_command(out, name, each);
}

void write_page(std::ostream& out) {
  out << R"(.TH STEMDB 1 "" "stemdb )" << version() << R"("
.SH NAME
stemdb \- an embedded database for episodic memory
.SH SYNOPSIS
.B stemdb
.I COMMAND STORE
.RI [ ARGUMENT ...]
.SH DESCRIPTION
A store is one file of events: who, what, where and when.
.B stemdb
fills it, and finds the exact best matches for a cue that may be partial, rough or partly wrong.
Data goes to standard output, and notices to standard error.
.SH COMMANDS
)";
  for (const Command& command : all_commands()) write_command(out, "stemdb", command);
  out << R"(.SH EXIT STATUS
0 on success, also without hits; 1 on failure; 2 on wrong usage.
.SH ENVIRONMENT
.TP
.B STEMDB_SIMD
The instruction set that scans use: avx512, avx2, sse2 or neon. The default is the widest.
.SH SEE ALSO
The full manual is installed in
.IR share/doc/stemdb .
)";
}

}  // namespace
}  // namespace stemdb::tools

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: stemdb_manual FILE");
  std::ofstream out;
  out.exceptions(std::ios::failbit | std::ios::badbit);
  out.open(argv[1]);
  stemdb::tools::write_page(out);
  out.close();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
