conescope_library(terminal PLUMBING
  PUBLIC absl::statusor absl::strings absl::str_format absl::time
  PRIVATE CLI11::CLI11)
target_compile_definitions(conescope_terminal PRIVATE CONESCOPE_VERSION="${PROJECT_VERSION}")
