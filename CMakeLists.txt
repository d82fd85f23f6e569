cmake_minimum_required(VERSION 3.22)
project(matlens VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Explorer and verifier for batched, broadcast and multi-head matrix products")

option(MATLENS_WINDOW "Build the window, which needs Qt 6" ON)
option(MATLENS_CUDA "Build the cuBLAS back end if the CUDA toolkit is found" ON)
option(MATLENS_TESTS "Offer the targets `tests` and `benchmarks`" ON)
set(MATLENS_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(MATLENS_SANITIZE)
  add_compile_options(-fsanitize=${MATLENS_SANITIZE} -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS MATLENS_ASSERTIONS)
  add_link_options(-fsanitize=${MATLENS_SANITIZE})
endif()

# Nearly every file needs these, so they are compiled once for each target.
set(common_headers <algorithm> <array> <cmath> <complex> <filesystem> <fstream> <functional> <map> <memory>
    <optional> <span> <thread> <fmt/format.h> <fmt/ranges.h> <tl/expected.hpp>)

if(MATLENS_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()
add_subdirectory(engine)
if(MATLENS_WINDOW)
  find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg)
  add_subdirectory(ui)
endif()
add_subdirectory(app)
include(packaging/install.cmake)
if(MATLENS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
