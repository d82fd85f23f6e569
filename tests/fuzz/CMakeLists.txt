# libFuzzer needs Clang, and the code under test must be built with it, so this has its own copy.
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  set(engine ${PROJECT_SOURCE_DIR}/engine)
  file(GLOB sources CONFIGURE_DEPENDS ${engine}/core/*.cpp ${engine}/io/*.cpp ${engine}/messages/*.cpp
       ${engine}/models/model.cpp)
  add_executable(parsers_fuzz parsers_fuzz.cpp ${sources})
  find_package(Eigen3 3.4 REQUIRED NO_MODULE)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
  target_link_libraries(parsers_fuzz PRIVATE matlens::engine Eigen3::Eigen PkgConfig::libzip)
  target_compile_options(parsers_fuzz PRIVATE -O1 -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all
                         -fsanitize=fuzzer,address,undefined)
  target_link_options(parsers_fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
endif()
