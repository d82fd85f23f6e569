find_package(CLI11 2.1 REQUIRED)

# The programs only pass words to and from the engine, and optimising that is slow.
add_compile_options($<$<CONFIG:Release>:-Og>)

add_library(matlens_arguments STATIC arguments.cpp)
target_link_libraries(matlens_arguments PUBLIC matlens::engine PRIVATE CLI11::CLI11)
target_compile_definitions(matlens_arguments PRIVATE MATLENS_VERSION="${PROJECT_VERSION}")

file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
add_executable(matlens-cli cli_main.cpp terminal.cpp ${commands})
target_link_libraries(matlens-cli PRIVATE matlens_arguments)
target_precompile_headers(matlens-cli PRIVATE ${common_headers} <nlohmann/json.hpp>)
add_dependencies(matlens-cli matlens_modules)

if(MATLENS_WINDOW)
  add_executable(matlens window_main.cpp)
  target_link_libraries(matlens PRIVATE matlens_arguments matlens_ui)
  add_dependencies(matlens matlens_modules)
endif()
