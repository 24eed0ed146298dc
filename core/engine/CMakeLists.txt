find_package(LibTorch 2.7 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(lrlab_engine STATIC ${sources})
# Torch is private: no other target can include it.
target_link_libraries(lrlab_engine PUBLIC lrlab_core PRIVATE LibTorch::LibTorch ${CMAKE_DL_LIBS})
set_source_files_properties(optimizers/rule_optimizer.cpp dataset.cpp group_probe.cpp PROPERTIES
                            COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-O3>;-fno-math-errno;-fno-trapping-math")
