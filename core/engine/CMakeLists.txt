find_package(LibTorch 2.7 REQUIRED)

find_package(OpenMP COMPONENTS CXX)

# The loops that a step's time goes on. They alone gain from these flags.
set(loops optimizers/rule_optimizer.cpp dataset.cpp host/dense_layers.cpp host/image_loops.cpp host/matrix.cpp
    host/sums.cpp loading/ready_rows.cpp)
add_library(lrlab_loops OBJECT ${loops})
target_link_libraries(lrlab_loops PRIVATE lrlab_core LibTorch::LibTorch)
target_compile_options(lrlab_loops PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3> -fno-math-errno -fno-trapping-math -Wno-psabi)
set_target_properties(lrlab_loops PROPERTIES UNITY_BUILD ${LRLAB_UNITY} UNITY_BUILD_BATCH_SIZE 0)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${loops} cuda/graphs.cpp)
add_library(lrlab_engine STATIC ${sources})
compile_by_folder(lrlab_engine standard torch)
optimise_under_sanitizers(lrlab_engine)
target_sources(lrlab_engine PRIVATE $<TARGET_OBJECTS:lrlab_loops>)
set_target_properties(lrlab_engine PROPERTIES LRLAB_TORCH_ROOT ${LibTorch_ROOT_DIR})
# Torch is private: no other target can include it.
target_link_libraries(lrlab_engine PUBLIC lrlab_core PRIVATE LibTorch::LibTorch ${CMAKE_DL_LIBS})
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
