file(GLOB kernel_sources CONFIGURE_DEPENDS *_module.cpp)
set(MATLENS_KERNEL_SOURCES ${kernel_sources} CACHE INTERNAL "")
set(kernel_flags -ffp-contract=fast $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)
if(MATLENS_SANITIZE)
  list(APPEND kernel_flags -O1 -DMATLENS_KEEP_LOOPS)
else()
  # The other files are vectorised and unrolled by hand.
  set_source_files_properties(cpu_module.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
endif()

# The flags match the checks in platform/processor.cpp.
function(add_instruction_level level vector_bytes)
  matlens_add_module(cpu-${level} SOURCES ${kernel_sources}
                     FLAGS ${ARGN} ${kernel_flags} -DMATLENS_VECTOR_BYTES=${vector_bytes})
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
  # Compilers emit these only where the source names them, in kernels that the level must allow.
  target_compile_options(cpu-avx512 PRIVATE -mavx512bf16 -mamx-tile -mamx-bf16)
endif()
