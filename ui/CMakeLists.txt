add_library(matlens_ui STATIC
  charts/histogram_chart.cpp
  charts/item_errors_chart.cpp
  charts/timing_chart.cpp
  document/background_run.cpp
  document/document.cpp
  document/examples.cpp
  document/last_problem.cpp
  export/picture.cpp
  main_window.cpp
  scenes/alignment_scene.cpp
  scenes/arrangement.cpp
  scenes/batch_scene.cpp
  scenes/clash_scene.cpp
  scenes/draw.cpp
  scenes/grid.cpp
  scenes/heat_map_scene.cpp
  scenes/matrix_painter.cpp
  scenes/product_scene.cpp
  scenes/steps_scene.cpp
  scenes/text_scene.cpp
  theme.cpp
  views/banner.cpp
  views/calls_view.cpp
  views/item_chooser.cpp
  views/problem_form.cpp
  views/results_model.cpp
  views/results_panel.cpp
  views/run_form.cpp
  views/scene_view.cpp
  views/shapes_view.cpp
  views/sidebar.cpp
  views/timing_view.cpp
  views/values_view.cpp
  views/view.cpp
  views/widgets.cpp)
set_target_properties(matlens_ui PROPERTIES AUTOMOC ON)
target_link_libraries(matlens_ui PUBLIC matlens::engine Qt6::Widgets PRIVATE Qt6::Svg Qt6::Concurrent)
target_precompile_headers(matlens_ui PRIVATE <QtWidgets/QWidget> <QtWidgets/QLabel> <QtWidgets/QBoxLayout>
                          <QtGui/QPainter> <QtCore/QCoreApplication> <complex> <filesystem> <fstream>)
# Drawing spends its time inside Qt, and this halves the time that it takes to compile.
target_compile_options(matlens_ui PRIVATE $<$<CONFIG:Release>:-O1>)

set(resources examples.json style.qss icons/check.svg icons/chevron.svg icons/folder.svg icons/matlens.svg)
list(TRANSFORM resources PREPEND ${PROJECT_SOURCE_DIR}/resources/)
qt_add_resources(matlens_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})
