find_package(GIF 5 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(matlens_ui STATIC ${sources})
set_target_properties(matlens_ui PROPERTIES AUTOMOC ON)
target_link_libraries(matlens_ui PUBLIC matlens::engine Qt6::Widgets PRIVATE Qt6::Svg GIF::GIF)
target_precompile_headers(matlens_ui PRIVATE <QtWidgets/QApplication> <QtWidgets/QBoxLayout> <QtWidgets/QComboBox>
                          <QtWidgets/QLabel> <QtWidgets/QLineEdit> <QtWidgets/QPushButton> <QtWidgets/QScrollArea>
                          <QtGui/QPainter> <future> <variant> ${common_headers})
# Drawing spends its time inside Qt, and this halves the time that it takes to compile.
target_compile_options(matlens_ui PRIVATE $<$<CONFIG:Release>:-O1>)

set(patterns *.json *.qss *.svg)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/resources/)
file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${patterns})
qt_add_resources(matlens_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})

set(patterns docs/*.md docs/images/*.png examples/*/*.c* examples/*/*.py engine/sweep/matlens_kernel.h tests/data/workloads.tsv)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB manual CONFIGURE_DEPENDS ${patterns})
qt_add_resources(matlens_ui manual PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${PROJECT_SOURCE_DIR}/README.md ${manual})
