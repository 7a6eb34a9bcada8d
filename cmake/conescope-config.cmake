# Gives conescope::client, conescope::color, conescope::simulation, conescope::synthesis and the
# libraries under them.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(absl CONFIG)
find_dependency(Eigen3 CONFIG)
find_dependency(hwy CONFIG)
find_dependency(Protobuf)
find_dependency(gRPC CONFIG)
find_dependency(OpenSSL)
include(${CMAKE_CURRENT_LIST_DIR}/conescope-targets.cmake)
