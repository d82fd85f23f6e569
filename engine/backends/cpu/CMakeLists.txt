set(MATLENS_KERNEL_FLAGS -ffp-contract=fast $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range> $<$<CONFIG:Release>:-O3>
    CACHE INTERNAL "")

# The flags match the checks in platform/processor.cpp.
function(add_instruction_level level vector_bytes)
  matlens_add_module(cpu-${level} SOURCES cpu_module.cpp
                     FLAGS ${ARGN} ${MATLENS_KERNEL_FLAGS} -DMATLENS_VECTOR_BYTES=${vector_bytes})
  matlens_add_module(eigen-${level} SOURCES ../eigen/eigen_module.cpp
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
