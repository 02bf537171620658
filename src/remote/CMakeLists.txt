# Newer builds of protobuf-c have only the plugin, which protoc runs.
find_program(PROTOC_GEN_C protoc-gen-c)
find_program(PROTOC_C NAMES protoc-c protoc)
find_path(PROTO_INCLUDE_DIR google/protobuf/timestamp.proto)
if(PROTOC_C AND PROTOC_GEN_C AND PROTO_INCLUDE_DIR)
    tactus_library(tactus_remote USES tactus_checkpoint NEEDS libnghttp2>=1.52 libprotobuf-c>=1.4)
else()
    tactus_leave_out(tactus_remote "protoc-c and protobuf's .proto files")
endif()
if(NOT TARGET tactus_remote)
    return()
endif()

# protobuf-c gives the call named Init and the service's initialiser the same C name, so it is
# shown the messages alone.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS simulation.proto)
file(READ simulation.proto protocol)
string(REGEX REPLACE "service Simulation {[^}]*}" "" messages "${protocol}")
file(CONFIGURE OUTPUT ${generated}/simulation.proto CONTENT "${messages}" @ONLY)

set(stems simulation google/protobuf/duration google/protobuf/empty google/protobuf/timestamp)
list(TRANSFORM stems APPEND .proto OUTPUT_VARIABLE protos)
list(TRANSFORM stems REPLACE ".+" "${generated}/\\0.pb-c.c" OUTPUT_VARIABLE sources)
list(TRANSFORM stems REPLACE ".+" "${generated}/\\0.pb-c.h" OUTPUT_VARIABLE headers)
add_custom_command(OUTPUT ${sources} ${headers}
    COMMAND ${PROTOC_C} -I${generated} -I${PROTO_INCLUDE_DIR} --c_out=${generated} ${protos}
    COMMAND ${CMAKE_COMMAND} -D "FILES=${sources};${headers}"
            -P ${CMAKE_CURRENT_SOURCE_DIR}/prefix.cmake
    DEPENDS ${generated}/simulation.proto prefix.cmake
    VERBATIM)
add_custom_target(tactus_protocol DEPENDS ${sources} ${headers})

add_dependencies(tactus_remote tactus_protocol)
target_sources(tactus_remote PRIVATE
    argument.c
    call.c
    catalogue.c
    configuration.c
    dispatcher.c
    instance.c
    items.c
    lifecycle.c
    listing.c
    reading.c
    remote.c
    reply.c
    server.c
    session.c
    sink_reader.c
    steering.c
    stepping.c
    ${sources}
)
target_include_directories(tactus_remote SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -w)

# The limit came with nghttp2 1.57, and Debian has added it to 1.52, so the version does not tell.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::tactus_remote_needs)
set(CMAKE_REQUIRED_QUIET ON)
check_symbol_exists(nghttp2_option_set_stream_reset_rate_limit nghttp2/nghttp2.h
                    nghttp2_limits_resets)
if(nghttp2_limits_resets)
    target_compile_definitions(tactus_remote PUBLIC $<BUILD_INTERFACE:TACTUS_NGHTTP2_LIMITS_RESETS>)
endif()
