#include "client/terminal/command.h"

namespace conescope {

void AddDoctorCommand(Command program) {
  program.Subcommand("doctor", "Find out why a server cannot be used").Run([] {
    return absl::UnimplementedError("there is no server to examine yet");
  });
}

}  // namespace conescope
