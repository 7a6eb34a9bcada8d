# One target a folder, made of the sources in that folder.

# Adds each of the named folders, or else its subfolders, that has a CMakeLists.txt.
function(conescope_add_folders)
  foreach(folder IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH folder)
    if(EXISTS ${folder}/CMakeLists.txt)
      add_subdirectory(${folder})
    else()
      file(GLOB lists CONFIGURE_DEPENDS ${folder}/*/CMakeLists.txt)
      list(TRANSFORM lists REPLACE "/CMakeLists.txt$" "")
      conescope_add_folders(${lists})
    endif()
  endforeach()
endfunction()

# Sets `result` to the .cc files of the current folder, less main.cc.
function(conescope_sources result)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  # Highway compiles a *_kernels.cc file once for each instruction set, by including it again.
  set(kernels ${sources})
  list(FILTER kernels INCLUDE REGEX "_kernels\\.cc$")
  set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# conescope_library(NAME [PLUMBING] [PUBLIC libraries...] [PRIVATE libraries...])
# Makes the static library conescope_NAME, alias conescope::NAME. PLUMBING marks code that spends
# its time in other libraries, and is optimised less to shorten the build.
function(conescope_library name)
  cmake_parse_arguments(arg "PLUMBING" "" "PUBLIC;PRIVATE" ${ARGN})
  conescope_sources(sources)
  add_library(conescope_${name} STATIC ${sources})
  add_library(conescope::${name} ALIAS conescope_${name})
  set_target_properties(conescope_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(conescope_${name} PUBLIC cxx_std_20)
  target_include_directories(conescope_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                                                      $<INSTALL_INTERFACE:include/conescope>)
  target_link_libraries(conescope_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(arg_PLUMBING)
    target_compile_options(conescope_${name} PRIVATE -O1)
    target_compile_definitions(conescope_${name} PRIVATE CONESCOPE_VERSION="${PROJECT_VERSION}")
  endif()
endfunction()

# conescope_test(NAME LIBRARIES libraries...)
# Makes NAME_test from the current folder. Suites named *Conformance read ../shared and get the
# label `conformance`.
function(conescope_test name)
  cmake_parse_arguments(arg "" "" "LIBRARIES" ${ARGN})
  conescope_sources(sources)
  add_executable(${name}_test ${sources})
  set_target_properties(${name}_test PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_compile_options(${name}_test PRIVATE -O0)
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} conescope::test_support
                                             GTest::gmock_main)
  gtest_discover_tests(${name}_test TEST_FILTER "-*Conformance*" DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${name} TIMEOUT 600)
  gtest_discover_tests(${name}_test TEST_FILTER "*Conformance*" DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 PROPERTIES LABELS conformance TIMEOUT 600)
endfunction()
