# Nothing here is built unless it is asked for by one of these targets.
set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL TRUE)
add_custom_target(tests)
add_custom_target(benchmarks)
add_dependencies(tests matlens-cli)
add_dependencies(benchmarks matlens-cli)

add_library(random_problem STATIC support/random_problem.cpp)
target_link_libraries(random_problem PUBLIC matlens::engine)

# This part needs no Qt, so that it builds on a GPU server.
add_library(conformance STATIC gpu/conformance.cpp)
target_link_libraries(conformance PUBLIC random_problem)
add_executable(gpu-conformance gpu/conformance_main.cpp)
target_link_libraries(gpu-conformance PRIVATE conformance)
add_dependencies(gpu-conformance matlens_modules)
add_dependencies(tests gpu-conformance)

find_package(rapidcheck QUIET)
if(NOT MATLENS_WINDOW OR NOT rapidcheck_FOUND)
  return()
endif()
find_package(Qt6 REQUIRED COMPONENTS Test)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(test_support STATIC support/jobs.cpp)
target_link_libraries(test_support PUBLIC random_problem Qt6::Test PRIVATE rapidcheck)
target_compile_definitions(test_support PUBLIC MATLENS_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")

function(add_qt_test source)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES AUTOMOC ON)
  # Tests spend their time in the engine. Their own float sums must round as written.
  target_compile_options(${name} PRIVATE -O0 -ffp-contract=off)
  target_link_libraries(${name} PRIVATE test_support ${ARGN})
  add_dependencies(${name} matlens_modules)
  add_dependencies(tests ${name})
  add_test(NAME ${name} COMMAND ${name})
  # Tests run side by side, so idle threads must not spin.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen;OMP_WAIT_POLICY=passive")
endfunction()

foreach(name backends cublas_calls parsing plan run verdict)
  add_qt_test(engine/${name}_test.cpp)
endforeach()
foreach(name results shapes)
  add_qt_test(ui/${name}_test.cpp matlens_ui Qt6::Svg)
endforeach()

find_package(Eigen3 REQUIRED NO_MODULE)
matlens_add_module(test-wide SOURCES ../engine/backends/cpu/cpu_module.cpp FLAGS -O1 -Wno-psabi -DMATLENS_VECTOR_BYTES=64)
add_dependencies(backends_test test-wide)

if(CUDAToolkit_FOUND)
  add_library(cuda_stand_in SHARED gpu/stand_in_cublas.cpp gpu/stand_in_runtime.cpp)
  target_link_libraries(cuda_stand_in PUBLIC matlens::engine CUDA::toolkit)
  add_qt_test(gpu/cublas_backend_test.cpp matlens_cuda cuda_stand_in conformance)
  list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_include)
endif()

function(has_numpy result python)
  execute_process(COMMAND ${python} -c "import numpy" RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(MATLENS_PYTHON python3 VALIDATOR has_numpy DOC "Python 3.11 or later with NumPy")
add_dependencies(tests matlens)
foreach(name commands cublas_listing numpy)
  add_test(NAME ${name}_test COMMAND ${MATLENS_PYTHON} -B -m unittest test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(${name}_test PROPERTIES ENVIRONMENT
    "MATLENS_BUILD=${PROJECT_BINARY_DIR};MATLENS_SANITIZE=${MATLENS_SANITIZE};MATLENS_CUDA_INCLUDE=${cuda_include};CXX=${CMAKE_CXX_COMPILER};OMP_WAIT_POLICY=passive")
endforeach()

add_executable(window_bench bench/window_bench.cpp)
target_link_libraries(window_bench PRIVATE matlens_ui Qt6::Test)
add_dependencies(benchmarks window_bench matlens)
