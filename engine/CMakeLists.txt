find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt 8.1 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(tl-expected REQUIRED)
find_package(OpenMP REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)

# What is built into modules stays out of the library.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "(_module|/cuda_support|launcher)\\.cpp$")

# Shared, so that it finds its modules beside itself whichever program uses it.
add_library(matlens_engine SHARED ${sources})
add_library(matlens::engine ALIAS matlens_engine)
set_target_properties(matlens_engine PROPERTIES OUTPUT_NAME matlens EXPORT_NAME engine
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(matlens_engine PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(matlens_engine PUBLIC cxx_std_20)
target_precompile_headers(matlens_engine PRIVATE ${common_headers} <nlohmann/json.hpp>)
target_link_libraries(matlens_engine
  PUBLIC fmt::fmt tl::expected $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:OpenMP::OpenMP_CXX>
  PRIVATE Eigen3::Eigen PkgConfig::libzip ${CMAKE_DL_LIBS})
# Generated data and the reference must round as written, on every machine.
target_compile_options(matlens_engine PRIVATE -ffp-contract=off -fno-math-errno -fno-semantic-interposition)
target_link_options(matlens_engine PRIVATE LINKER:-Bsymbolic-functions)
set_source_files_properties(operations/wide_sums.cpp operations/double_double.cpp verify/error_pool.cpp core/dtype.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
# These write text and JSON. Optimising them would cost the build more than it saves any run.
file(GLOB wordy CONFIGURE_DEPENDS code/*.cpp models/*.cpp report/*.cpp sweep/kernel_host.cpp sweep/sweep*.cpp)
set_source_files_properties(${wordy} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Og>)
set_property(SOURCE operations/wide_sums.cpp APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=fast)
set_property(SOURCE verify/replay.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-trapping-math)

# A module exports its entry point alone, so no inline function built with its flags can stand in
# for the same function in baseline code.
function(matlens_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;FLAGS")
  add_library(${name} MODULE ${module_SOURCES})
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/matlens)
  target_compile_options(${name} PRIVATE ${module_FLAGS})
  target_link_libraries(${name} PRIVATE matlens::engine Eigen3::Eigen)
  target_link_options(${name} PRIVATE
                      LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/platform/module.map)
endfunction()

add_custom_target(matlens_modules ALL)
add_subdirectory(backends/cpu)
add_subdirectory(sweep)

if(CUDAToolkit_FOUND)
  # An object library, so that the tests can link the very same code to their stand-in for CUDA.
  add_library(matlens_cuda OBJECT backends/cublas/cublas_module.cpp backends/cublas/cuda_support.cpp
              backends/cublas/launcher.cpp backends/cublas/lt_launcher.cpp)
  target_link_libraries(matlens_cuda PUBLIC matlens::engine CUDA::toolkit)
  matlens_add_module(cublas SOURCES $<TARGET_OBJECTS:matlens_cuda>)
  target_link_libraries(cublas PRIVATE CUDA::cublas CUDA::cublasLt CUDA::cudart)
  add_dependencies(matlens_modules cublas)
endif()
