conescope_library(test_support PLUMBING PUBLIC GTest::gmock absl::statusor absl::strings)
set_source_files_properties(paths.cc PROPERTIES COMPILE_DEFINITIONS
  "CONESCOPE_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
