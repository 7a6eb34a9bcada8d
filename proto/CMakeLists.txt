# Every .proto file becomes part of conescope::proto, the messages, which needs no gRPC. Those that
# declare a service also become part of conescope::grpc, the stubs.

file(GLOB protos CONFIGURE_DEPENDS conescope/v1/*.proto)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

foreach(proto IN LISTS protos)
  cmake_path(GET proto STEM stem)
  set(base ${generated}/conescope/v1/${stem})
  list(APPEND messages ${base}.pb.cc)
  list(APPEND outputs ${base}.pb.cc ${base}.pb.h ${base}.grpc.pb.cc ${base}.grpc.pb.h)
  file(STRINGS ${proto} services REGEX "^service ")
  if(services)
    list(APPEND stubs ${base}.grpc.pb.cc)
  endif()
endforeach()

add_custom_command(
  OUTPUT ${outputs}
  COMMAND protobuf::protoc --proto_path=${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${generated}
          --grpc_out=${generated} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>
          ${protos}
  DEPENDS ${protos}
  COMMENT "Generating the API's code"
  VERBATIM)
add_custom_target(conescope_generated DEPENDS ${outputs})

function(conescope_generated_library name)
  add_library(conescope_${name} STATIC ${ARGN})
  add_library(conescope::${name} ALIAS conescope_${name})
  add_dependencies(conescope_${name} conescope_generated)
  # Generated files reuse the names of their static tables, so they cannot be compiled together.
  set_target_properties(conescope_${name} PROPERTIES EXPORT_NAME ${name} UNITY_BUILD OFF
                                                     EXPORT_COMPILE_COMMANDS OFF)
  target_include_directories(conescope_${name} SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>
                                                             $<INSTALL_INTERFACE:include/conescope>)
  target_compile_options(conescope_${name} PRIVATE -w)
endfunction()

conescope_generated_library(proto ${messages})
target_link_libraries(conescope_proto PUBLIC protobuf::libprotobuf)
target_compile_options(conescope_proto PRIVATE -O1)

conescope_generated_library(grpc ${stubs})
target_link_libraries(conescope_grpc PUBLIC conescope::proto gRPC::grpc++)
target_compile_options(conescope_grpc PRIVATE -O0)
