find_package(LibTorch 2.7 REQUIRED)

find_package(hwy 1.0 REQUIRED)

# The loops that a step's time goes on. They alone gain from these flags.
file(GLOB layers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} host/layers/*.cpp)
set(loops optimizers/weight_optimizer.cpp dataset.cpp host/sums.cpp loading/ready_rows.cpp)
add_library(lrlab_loops OBJECT ${loops} ${layers})
target_link_libraries(lrlab_loops PRIVATE lrlab_core LibTorch::LibTorch hwy::hwy)
target_compile_options(lrlab_loops PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3> -fno-math-errno -fno-trapping-math -Wno-psabi)
# A loop is vectorised only once the tests of a rule's flags are outside it, and GCC moves them out of short ones alone.
target_compile_options(lrlab_loops PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=max-unswitch-insns=200>)
# The layers are compiled for AVX-512, AVX2, SSE4 and NEON, and for a processor with none of them.
target_compile_definitions(lrlab_loops PRIVATE "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_NEON|HWY_EMU128|HWY_SCALAR))")
set_target_properties(lrlab_loops PROPERTIES UNITY_BUILD ${LRLAB_UNITY} UNITY_BUILD_BATCH_SIZE 0)
# Highway has each of these include itself.
set_source_files_properties(${layers} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${loops} ${layers} cuda/graphs.cpp)
add_library(lrlab_engine STATIC ${sources})
compile_by_folder(lrlab_engine standard torch)
optimise_under_sanitizers(lrlab_engine)
target_sources(lrlab_engine PRIVATE $<TARGET_OBJECTS:lrlab_loops>)
set_target_properties(lrlab_engine PROPERTIES LRLAB_TORCH_ROOT ${LibTorch_ROOT_DIR} LRLAB_TORCH_VERSION ${LibTorch_VERSION})
# Torch is private: no other target can include it.
target_link_libraries(lrlab_engine PUBLIC lrlab_core hwy::hwy PRIVATE LibTorch::LibTorch ${CMAKE_DL_LIBS})
# Vectors are passed only to inlined functions.
target_compile_options(lrlab_engine PRIVATE -Wno-psabi)

# CUDA graphs are in a module beside the programs, so that only those with a GPU load LibTorch's CUDA library.
if(TARGET LibTorch::Cuda)
  add_library(lrlab_cuda MODULE cuda/graphs.cpp)
  target_include_directories(lrlab_cuda PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(lrlab_cuda PRIVATE LibTorch::Cuda)
  set_target_properties(lrlab_cuda PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_dependencies(lrlab_engine lrlab_cuda)
endif()
