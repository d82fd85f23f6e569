find_package(Eigen3 REQUIRED NO_MODULE)

# The kernels of AVX-512 and AMX in portable code, so that any processor tests them.
matlens_add_module(test-wide SOURCES ${MATLENS_KERNEL_SOURCES}
                   FLAGS -Og -Wno-psabi -DMATLENS_VECTOR_BYTES=64 -DMATLENS_KEEP_LOOPS
                         "-DMATLENS_AMX_STAND_IN=\"tests/kernels/amx_stand_in.h\"")
add_dependencies(backends_test test-wide)

# The programs that tests/bench/workloads.py times.
add_executable(contestant contestant.cpp own_contestants.cpp)
target_link_libraries(contestant PRIVATE matlens::engine)
add_dependencies(contestant matlens_modules)
add_dependencies(benchmarks contestant)

set(MATLENS_PEERS "" CACHE PATH "A prefix with MKL and oneDNN, for the benchmark only")
if(MATLENS_PEERS)
  # A program of its own, because those libraries may bring another OpenMP with them.
  add_executable(library-contestant contestant.cpp library_contestants.cpp)
  target_compile_options(library-contestant PRIVATE -march=native -idirafter ${MATLENS_PEERS}/include
                         $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-uninitialized>)
  target_link_libraries(library-contestant PRIVATE matlens::engine Eigen3::Eigen)
  foreach(name mkl_intel_lp64 mkl_gnu_thread mkl_core dnnl)
    target_link_libraries(library-contestant PRIVATE ${MATLENS_PEERS}/lib/lib${name}.so)
  endforeach()
  target_link_options(library-contestant PRIVATE LINKER:--no-as-needed,--allow-shlib-undefined)
  add_dependencies(benchmarks library-contestant)
endif()
