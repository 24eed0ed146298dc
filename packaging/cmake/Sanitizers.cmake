# Builds under LRLAB_SANITIZE. They use Clang with precompiled headers, which compiles them several times as fast
# as GCC does. The release build has none, so that ccache and clang-tidy see each file's own includes.
# A file's private function must not share its name with one in these headers, which could then win the overload.

if(LRLAB_SANITIZE)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "LRLAB_SANITIZE needs Clang, and the compiler is ${CMAKE_CXX_COMPILER_ID}; use the preset 'sanitize'.")
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "")
  add_compile_options(-fsanitize=${LRLAB_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -gline-tables-only
                      -fdebug-compilation-dir=. -fPIC "SHELL:-Xclang -fno-pch-timestamp")
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${LRLAB_SANITIZE} -fuse-ld=lld)
  # That would give programs -fPIE, and then they could not share a library's precompiled headers.
  set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
endif()

set(precompiled_core <algorithm> <cmath> <filesystem> <fstream> <functional> <map> <set> <variant>
    ${PROJECT_SOURCE_DIR}/core/base/json.h ${PROJECT_SOURCE_DIR}/core/experiments/run.h)
set(precompiled_engine <ATen/core/Tensor.h> ${PROJECT_SOURCE_DIR}/core/experiments/run.h)
set(precompiled_cli ${precompiled_core} <CLI/CLI.hpp>)
set(precompiled_ui ${PROJECT_SOURCE_DIR}/core/experiments/run.h <QtWidgets> <qcustomplot.h>)
set(precompiled_tests ${precompiled_core} <QtCore> <QTest>)
# Before Qt, whose macro `slots` breaks them.
set(precompiled_engine_tests <ATen/core/Tensor.h> <ATen/core/ivalue.h> ${precompiled_tests})

# The further arguments name lists above.
function(precompile_for_sanitizers target)
  if(LRLAB_SANITIZE)
    foreach(part ${ARGN})
      target_precompile_headers(${target} PRIVATE ${precompiled_${part}})
    endforeach()
    # Unoptimised, the readers and the training loop would be too slow to test.
    if(target MATCHES "core|engine")
      target_compile_options(${target} PRIVATE -O1)
    endif()
  endif()
endfunction()

function(reuse_precompiled target owner)
  if(LRLAB_SANITIZE)
    target_precompile_headers(${target} REUSE_FROM ${owner})
  endif()
endfunction()
