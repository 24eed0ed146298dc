# Defines LibTorch::LibTorch and LibTorch_ROOT_DIR, and LibTorch::Cuda where CUDA's headers are at hand.
#
# TorchConfig.cmake is not used, because that of a CUDA build demands a CUDA toolkit. The programs
# link only the CPU libraries; the engine loads libtorch_cuda.so from beside them when there is a GPU.

set(LRLAB_TORCH "" CACHE PATH "A LibTorch folder, or the folder of Python's torch package")

set(wanted "${LRLAB_TORCH}")
if(NOT wanted)
  set(wanted "$ENV{LRLAB_TORCH}")
endif()
if(NOT wanted)
  foreach(python python3 ${PROJECT_SOURCE_DIR}/.deps/venv/bin/python)
    execute_process(COMMAND ${python} ${CMAKE_CURRENT_LIST_DIR}/../locate_torch.py
                    OUTPUT_VARIABLE wanted OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    if(wanted)
      break()
    endif()
  endforeach()
endif()
if(NOT wanted)
  message(FATAL_ERROR "No LibTorch 2.7 or later was found. Run ./run setup, or set LRLAB_TORCH to its folder.")
endif()
get_filename_component(LibTorch_ROOT_DIR "${wanted}" ABSOLUTE BASE_DIR ${PROJECT_SOURCE_DIR})

set(api_headers ${LibTorch_ROOT_DIR}/include/torch/csrc/api/include)
find_library(torch_cpu torch_cpu PATHS ${LibTorch_ROOT_DIR}/lib NO_DEFAULT_PATH NO_CACHE)
find_library(c10 c10 PATHS ${LibTorch_ROOT_DIR}/lib NO_DEFAULT_PATH NO_CACHE)
if(NOT torch_cpu OR NOT c10 OR NOT EXISTS ${api_headers}/torch/version.h)
  message(FATAL_ERROR "${LibTorch_ROOT_DIR} is not a LibTorch folder: expected lib/libtorch_cpu.so and include/ in it.")
endif()

# Later versions moved the number to the header-only tree.
foreach(header ${api_headers}/torch/version.h ${LibTorch_ROOT_DIR}/include/torch/headeronly/version.h)
  if(EXISTS ${header})
    file(READ ${header} text)
    if(text MATCHES "define TORCH_VERSION_MAJOR ([0-9]+).*define TORCH_VERSION_MINOR ([0-9]+)")
      set(LibTorch_VERSION ${CMAKE_MATCH_1}.${CMAKE_MATCH_2})
    endif()
  endif()
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibTorch REQUIRED_VARS LibTorch_ROOT_DIR VERSION_VAR LibTorch_VERSION)

add_library(LibTorch::LibTorch INTERFACE IMPORTED)
target_include_directories(LibTorch::LibTorch INTERFACE ${LibTorch_ROOT_DIR}/include ${api_headers})
target_compile_definitions(LibTorch::LibTorch INTERFACE AT_PER_OPERATOR_HEADERS)
target_link_libraries(LibTorch::LibTorch INTERFACE ${torch_cpu} ${c10})
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 18)
  # Later versions name some templates differently from the GCC that built LibTorch.
  target_compile_options(LibTorch::LibTorch INTERFACE -fclang-abi-compat=17)
endif()
# conda-forge's build brings a newer libstdc++ in this folder.
target_link_directories(LibTorch::LibTorch INTERFACE ${LibTorch_ROOT_DIR}/lib)

# PyTorch's wheels bring CUDA's headers with them: the runtime's in nvidia/, and the compiler's in Triton.
find_library(torch_cuda torch_cuda PATHS ${LibTorch_ROOT_DIR}/lib NO_DEFAULT_PATH NO_CACHE)
find_library(c10_cuda c10_cuda PATHS ${LibTorch_ROOT_DIR}/lib NO_DEFAULT_PATH NO_CACHE)
file(GLOB cuda_folders ${LibTorch_ROOT_DIR}/../nvidia/cu*/include ${LibTorch_ROOT_DIR}/targets/*/include)
list(APPEND cuda_folders ${LibTorch_ROOT_DIR}/../triton/backends/nvidia/include)
find_path(cuda_runtime_headers cuda_runtime_api.h HINTS ${cuda_folders}
          PATHS $ENV{CUDA_HOME}/include /usr/local/cuda/include NO_CACHE)
find_path(cuda_compiler_headers crt/host_defines.h HINTS ${cuda_runtime_headers} ${cuda_folders}
          PATHS $ENV{CUDA_HOME}/include /usr/local/cuda/include NO_CACHE)
if(torch_cuda AND c10_cuda AND cuda_runtime_headers AND cuda_compiler_headers)
  file(STRINGS ${cuda_runtime_headers}/cuda_runtime_api.h text REGEX "define CUDART_VERSION")
  string(REGEX REPLACE ".* ([0-9]+)[0-9][0-9][0-9]$" "\\1" LibTorch_CUDA_VERSION "${text}")
  add_library(LibTorch::Cuda INTERFACE IMPORTED)
  target_include_directories(LibTorch::Cuda INTERFACE ${cuda_runtime_headers} ${cuda_compiler_headers})
  target_link_libraries(LibTorch::Cuda INTERFACE LibTorch::LibTorch ${torch_cuda} ${c10_cuda})
elseif(torch_cuda)
  message(STATUS "CUDA's headers were not found, so a GPU will train without CUDA graphs; CUDA_HOME names their toolkit.")
endif()
