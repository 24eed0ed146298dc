find_package(GIF 5 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(lrlab_ui STATIC ${sources})
set_target_properties(lrlab_ui PROPERTIES AUTOMOC ON)
target_link_libraries(lrlab_ui PUBLIC lrlab_core Qt6::Widgets Qt6::Svg QCustomPlotQt6::QCustomPlotQt6 PRIVATE GIF::GIF)
compile_by_folder(lrlab_ui standard widgets)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/lrlab_ui_autogen/mocs_compilation.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB_RECURSE examples CONFIGURE_DEPENDS ${resources}/examples/*.json ${resources}/examples/*.py
     ${resources}/lessons/*.yaml)
qt_add_resources(lrlab_ui resources PREFIX / BASE ${resources}
                 FILES ${resources}/style.qss ${resources}/icons/lrlab.png ${examples})
