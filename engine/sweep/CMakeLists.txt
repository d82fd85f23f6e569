# Foreign kernels run in these two hosts, which lie beside the modules.
set(folder ${PROJECT_BINARY_DIR}/lib/matlens)
add_executable(kernel-host ${PROJECT_SOURCE_DIR}/app/kernel_host.cpp)
set_target_properties(kernel-host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})
target_include_directories(kernel-host PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kernel-host PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
add_dependencies(matlens_modules kernel-host)
configure_file(${PROJECT_SOURCE_DIR}/resources/kernel_host.py ${folder}/kernel_host.py COPYONLY)

foreach(example gemm gemm_faulty batched batched_faulty)
  add_library(example_${example} MODULE ${PROJECT_SOURCE_DIR}/examples/kernels/${example}.c)
  set_target_properties(example_${example} PROPERTIES PREFIX "" OUTPUT_NAME ${example}
                        LIBRARY_OUTPUT_DIRECTORY ${folder}/examples)
  target_include_directories(example_${example} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  add_dependencies(matlens_modules example_${example})
endforeach()
