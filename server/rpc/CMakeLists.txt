find_package(prometheus-cpp CONFIG REQUIRED)
conescope_library(rpc PLUMBING
  PUBLIC conescope::sessions
  PRIVATE gRPC::grpc++ prometheus-cpp::core "-Wl,--push-state,--no-as-needed" gRPC::grpc++_reflection "-Wl,--pop-state")
