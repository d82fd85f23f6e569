find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(tl-expected REQUIRED)
find_package(OpenMP REQUIRED)

# Shared, so that it finds its modules beside itself whichever program uses it.
add_library(matlens_engine SHARED
  backends/backend.cpp
  backends/cpu/cpu_backend.cpp
  backends/cpu/schedule.cpp
  backends/cublas/calls.cpp
  backends/cublas/cublas_backend.cpp
  backends/cublas/listing.cpp
  backends/eigen/eigen_backend.cpp
  backends/kernel_call.cpp
  backends/naive_backend.cpp
  core/dtype.cpp
  core/number_text.cpp
  core/progress.cpp
  core/shape.cpp
  core/shape_text.cpp
  core/tensor.cpp
  core/text.cpp
  io/npy.cpp
  io/tensor_file.cpp
  plan/explain.cpp
  plan/fixes.cpp
  plan/plan.cpp
  plan/product.cpp
  plan/preview.cpp
  plan/trace.cpp
  platform/atomic_file.cpp
  platform/kernel_files.cpp
  platform/memory.cpp
  platform/module.cpp
  platform/processor.cpp
  problem/generator.cpp
  problem/operands.cpp
  problem/problem_text.cpp
  report/json.cpp
  report/report.cpp
  report/saved_work.cpp
  report/table.cpp
  run/runner.cpp
  run/timing.cpp
  verify/error_pool.cpp
  verify/narrow.cpp
  verify/reference.cpp
  verify/replay.cpp
  verify/rule.cpp
  verify/verify.cpp
  verify/wide_sums.cpp)
add_library(matlens::engine ALIAS matlens_engine)
set_target_properties(matlens_engine PROPERTIES OUTPUT_NAME matlens)
target_include_directories(matlens_engine PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(matlens_engine
  PUBLIC fmt::fmt tl::expected nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX
  PRIVATE Eigen3::Eigen ${CMAKE_DL_LIBS})
# Generated data and the reference must round as written, on every machine.
target_compile_options(matlens_engine PRIVATE -ffp-contract=off -fno-math-errno -fno-semantic-interposition)
target_link_options(matlens_engine PRIVATE LINKER:-Bsymbolic-functions)
set_source_files_properties(verify/wide_sums.cpp verify/error_pool.cpp core/tensor.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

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

set(MATLENS_KERNEL_FLAGS -ffp-contract=fast $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range> $<$<CONFIG:Release>:-O3>
    CACHE INTERNAL "")
add_custom_target(matlens_modules ALL)

# The flags match the checks in platform/processor.cpp.
function(add_instruction_level level vector_bytes)
  matlens_add_module(cpu-${level} SOURCES backends/cpu/cpu_module.cpp
                     FLAGS ${ARGN} ${MATLENS_KERNEL_FLAGS} -DMATLENS_VECTOR_BYTES=${vector_bytes})
  matlens_add_module(eigen-${level} SOURCES backends/eigen/eigen_module.cpp
                     FLAGS ${ARGN} -ffp-contract=fast)
  add_dependencies(matlens_modules cpu-${level} eigen-${level})
endfunction()

add_instruction_level(portable 16)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_instruction_level(avx2 32 -mavx2 -mfma -mf16c)
  # GCC 12 warns about the deliberately undefined vectors in its own AVX-512 header.
  add_instruction_level(avx512 64 -mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma -mf16c
                        $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-uninitialized>)
endif()

if(CUDAToolkit_FOUND)
  # An object library, so that the tests can link the very same code to their stand-in for CUDA.
  add_library(matlens_cuda OBJECT backends/cublas/cublas_module.cpp backends/cublas/cuda_support.cpp
              backends/cublas/launcher.cpp backends/cublas/lt_launcher.cpp)
  target_link_libraries(matlens_cuda PUBLIC matlens::engine CUDA::toolkit)
  matlens_add_module(cublas SOURCES $<TARGET_OBJECTS:matlens_cuda>)
  target_link_libraries(cublas PRIVATE CUDA::cublas CUDA::cublasLt CUDA::cudart)
  add_dependencies(matlens_modules cublas)
endif()
