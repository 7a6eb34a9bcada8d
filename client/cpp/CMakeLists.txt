conescope_library(client PLUMBING
  PUBLIC conescope::proto absl::statusor absl::str_format absl::time
  PRIVATE gRPC::grpc++ OpenSSL::SSL)
