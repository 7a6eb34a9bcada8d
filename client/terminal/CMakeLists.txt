conescope_library(terminal PLUMBING
  PUBLIC absl::statusor absl::strings absl::str_format absl::time
  PRIVATE CLI11::CLI11)
