# Everything is found relative to the programs, so an installed tree can be moved.
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
set(here ${CMAKE_CURRENT_LIST_DIR})

# The build folder is laid out as an installation is, and uses the same search path. Otherwise CMake
# leaves room for the change with empty entries, which the loader takes for the current folder.
function(set_search_path target path)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH ${path} INSTALL_RPATH_USE_LINK_PATH ON
                        BUILD_WITH_INSTALL_RPATH ON)
endfunction()

set_search_path(matlens-cli $ORIGIN/../lib)
set_search_path(matlens_engine $ORIGIN)
install(TARGETS matlens-cli DESTINATION bin)
install(TARGETS matlens_engine EXPORT matlens DESTINATION lib INCLUDES DESTINATION include/matlens)

get_target_property(modules matlens_modules MANUALLY_ADDED_DEPENDENCIES)
foreach(module ${modules})
  set_search_path(${module} $ORIGIN/..)
  if(module MATCHES "^example_")
    install(TARGETS ${module} DESTINATION lib/matlens/examples)
  elseif(module STREQUAL cublas)
    install(TARGETS cublas DESTINATION lib/matlens COMPONENT cublas)
  else()
    install(TARGETS ${module} DESTINATION lib/matlens)
  endif()
endforeach()
install(FILES resources/kernel_host.py DESTINATION lib/matlens)

# The library's interface, with all that it includes.
foreach(header api/check api/eigen run/runner run/report problem/problem_text backends/options
               operations/choices verify/verdict core/error core/shape core/dtype core/tensor
               core/printed_rounding core/progress)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES engine/${header}.h DESTINATION include/matlens/engine/${folder})
endforeach()
install(FILES engine/sweep/matlens_kernel.h DESTINATION include)
install(EXPORT matlens NAMESPACE matlens:: FILE matlens-targets.cmake DESTINATION lib/cmake/matlens)
write_basic_package_version_file(matlens-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${here}/matlens-config.cmake ${PROJECT_BINARY_DIR}/matlens-config-version.cmake
        DESTINATION lib/cmake/matlens)

install(FILES README.md CHANGELOG.md DESTINATION share/doc/matlens)
install(DIRECTORY docs examples DESTINATION share/doc/matlens PATTERN __pycache__ EXCLUDE)

if(MATLENS_WINDOW)
  set_search_path(matlens $ORIGIN/../lib)
  install(TARGETS matlens DESTINATION bin)
  install(FILES ${here}/matlens.desktop DESTINATION share/applications)
  install(FILES ${here}/matlens.xml DESTINATION share/mime/packages)
  install(FILES resources/icons/matlens.svg DESTINATION share/icons/hicolor/scalable/apps)
  # Plug-ins and fonts are loaded at run time, so no tool can see that they are needed.
  set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS
      "qt6-qpa-plugins, qt6-svg-plugins | libqt6svg6 (<< 6.7), fonts-inter, fonts-dejavu-core")
  set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS qt6-wayland)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Matlens project")
set(CPACK_PACKAGE_DESCRIPTION "Draws shape inference and head splitting, times a product on the CPU and GPU,\n\
and judges every element of another kernel's output.")
set(CPACK_STRIP_FILES ON)
# The cuBLAS module is a package of its own, so that the main one needs no CUDA.
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME matlens)
set(CPACK_DEBIAN_MAIN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS "matlens-cublas, python3-numpy")
set(CPACK_DEBIAN_CUBLAS_PACKAGE_DEPENDS "matlens (= ${PROJECT_VERSION})")
include(CPack)
