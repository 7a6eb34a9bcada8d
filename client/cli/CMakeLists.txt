# Each NAME_command.cc defines AddNameCommand(), and commands.inc lists them for main.cc.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_command.cc)
set(commands "")
foreach(file IN LISTS files)
  string(REGEX MATCH "^(.)(.*)_command" name ${file})
  string(TOUPPER ${CMAKE_MATCH_1} initial)
  string(APPEND commands "CONESCOPE_COMMAND(Add${initial}${CMAKE_MATCH_2}Command)\n")
endforeach()
file(CONFIGURE OUTPUT commands.inc CONTENT "${commands}")

set(libraries terminal numerics inference color simulation records synthesis client display)
list(TRANSFORM libraries REPLACE ".+" "$<TARGET_NAME_IF_EXISTS:conescope::\\0>")
conescope_library(cli PLUMBING PUBLIC ${libraries})

add_executable(conescope main.cc)
target_include_directories(conescope PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(conescope PRIVATE conescope::cli)
