cmake_minimum_required(VERSION 3.25)
project(sicxe VERSION 1.0.0 DESCRIPTION "A linkage editor, loader and emulator for SIC/XE" LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(SICXE_TESTS "Build the tests" OFF)
option(SICXE_WERROR "Make compiler warnings errors" OFF)
option(SICXE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(SICXE_STATIC "Link the tools statically, which more than halves their start-up time" ${LINUX})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wconversion $<$<BOOL:${SICXE_WERROR}>:-Werror>)
if(SICXE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
  set(SICXE_STATIC OFF)
endif()

set(Boost_USE_STATIC_LIBS ${SICXE_STATIC})
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json program_options serialization)
find_package(fmt CONFIG REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# A library of every source below the calling folder except main.cpp. Makefile.win finds them the same way.
function(sicxe_folder_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
  add_library(${name} STATIC ${sources})
endfunction()

function(sicxe_tool name library)
  add_executable(${name} main.cpp)
  target_link_libraries(${name} PRIVATE ${library})
  if(SICXE_STATIC)
    target_link_options(${name} PRIVATE -static)
  endif()
endfunction()

add_subdirectory(common)
add_subdirectory(relload)
add_subdirectory(linkedit)
add_subdirectory(libs)

if(SICXE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
