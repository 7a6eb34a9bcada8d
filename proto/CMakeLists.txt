# The API's messages, with the descriptors of its services. The server and the client find methods
# through those descriptors, so no gRPC stubs are generated.

file(GLOB protos CONFIGURE_DEPENDS conescope/v1/*.proto)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

foreach(proto IN LISTS protos)
  cmake_path(GET proto STEM stem)
  list(APPEND outputs ${generated}/conescope/v1/${stem}.pb.cc ${generated}/conescope/v1/${stem}.pb.h)
endforeach()

add_custom_command(
  OUTPUT ${outputs}
  COMMAND protobuf::protoc --proto_path=${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${generated} ${protos}
  DEPENDS ${protos}
  COMMENT "Generating the API's code"
  VERBATIM)
add_custom_target(conescope_generated DEPENDS ${outputs})

add_library(conescope_proto STATIC ${outputs})
add_library(conescope::proto ALIAS conescope_proto)
add_dependencies(conescope_proto conescope_generated)
# Generated files reuse the names of their static tables, so they cannot be compiled together.
set_target_properties(conescope_proto PROPERTIES EXPORT_NAME proto UNITY_BUILD OFF
                                                 EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(conescope_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>
                                                         $<INSTALL_INTERFACE:include/conescope>)
target_compile_options(conescope_proto PRIVATE -w -O1)
target_link_libraries(conescope_proto PUBLIC protobuf::libprotobuf)
