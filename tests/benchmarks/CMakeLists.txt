add_executable(conescope-bench main.cc)
target_link_libraries(conescope-bench PRIVATE conescope::client conescope::simulation)
