#include "client/terminal/command.h"

namespace conescope {
#define CONESCOPE_COMMAND(Add) void Add(Command program);
#include "commands.inc"
#undef CONESCOPE_COMMAND
}  // namespace conescope

int main(int argc, char** argv) {
  return conescope::RunProgram("conescope",
                               "Measures how one person's colour vision differs from the standard.",
                               argc, argv, [](conescope::Command program) {
#define CONESCOPE_COMMAND(Add) conescope::Add(program);
#include "commands.inc"
#undef CONESCOPE_COMMAND
                               });
}
