find_package(LibTorch 2.7 REQUIRED)

find_package(OpenMP COMPONENTS CXX)

file(GLOB sources CONFIGURE_DEPENDS *.cpp host/*.cpp loading/*.cpp networks/*.cpp optimizers/*.cpp probes/*.cpp
     tensors/*.cpp)
add_library(lrlab_engine STATIC ${sources})
set_target_properties(lrlab_engine PROPERTIES LRLAB_TORCH_ROOT ${LibTorch_ROOT_DIR})
# Torch is private: no other target can include it.
target_link_libraries(lrlab_engine PUBLIC lrlab_core PRIVATE LibTorch::LibTorch ${CMAKE_DL_LIBS})
set_source_files_properties(optimizers/rule_optimizer.cpp dataset.cpp host/dense_layers.cpp host/image_loops.cpp
                            host/matrix.cpp host/sums.cpp loading/ready_rows.cpp PROPERTIES
                            COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-O3>;-fno-math-errno;-fno-trapping-math"
                            SKIP_PRECOMPILE_HEADERS ON)
precompile_for_sanitizers(lrlab_engine engine)
# Vectors are passed only to inlined functions.
target_compile_options(lrlab_engine PRIVATE -Wno-psabi)
if(OpenMP_CXX_FOUND)
  set_source_files_properties(host/threads.cpp PROPERTIES COMPILE_OPTIONS ${OpenMP_CXX_FLAGS} SKIP_PRECOMPILE_HEADERS ON)
  target_link_options(lrlab_engine INTERFACE ${OpenMP_CXX_FLAGS})
endif()

# CUDA graphs are in a module beside the programs, so that only those with a GPU load LibTorch's CUDA library.
if(TARGET LibTorch::Cuda)
  add_library(lrlab_cuda MODULE cuda/graphs.cpp)
  target_include_directories(lrlab_cuda PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(lrlab_cuda PRIVATE LibTorch::Cuda)
  set_target_properties(lrlab_cuda PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_dependencies(lrlab_engine lrlab_cuda)
endif()
