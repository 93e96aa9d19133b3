find_package(Catch2 CONFIG REQUIRED)
include(Catch)

add_subdirectory(fuzz)
if(LINUX)
  add_subdirectory(bench)
endif()

file(GLOB test_sources CONFIGURE_DEPENDS support/*.cpp unit/*.cpp cli/*.cpp)
add_executable(sicxe_tests ${test_sources})
target_link_libraries(sicxe_tests PRIVATE sicxe_fuzz_targets sicxe_linkedit sicxe_relload Catch2::Catch2)
target_compile_definitions(sicxe_tests PRIVATE SICXE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the tools, so optimizing them would only slow the build.
target_compile_options(sicxe_tests PRIVATE -O0)
add_dependencies(sicxe_tests linkedit relload sicxe_libs)

catch_discover_tests(sicxe_tests PROPERTIES TIMEOUT 120 SKIP_REGULAR_EXPRESSION "skipped:")
