find_package(Eigen3 REQUIRED NO_MODULE)
matlens_add_module(test-wide SOURCES ../../engine/backends/cpu/cpu_module.cpp FLAGS -O1 -Wno-psabi -DMATLENS_VECTOR_BYTES=64)
add_dependencies(backends_test test-wide)
