# Most of a compiler's time goes on the libraries' headers. So each folder of a target is compiled as one unit, and
# those headers are precompiled. The preset `lint` turns both off, so that each source is still seen alone.

option(LRLAB_UNITY "Compile each folder as one unit, with precompiled headers" ON)

# None of lrlab's own headers, so that no edit makes these stale.
set(headers_standard <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <fstream> <functional> <map> <memory>
    <numeric> <optional> <ranges> <set> <span> <sstream> <string> <variant> <vector>)
set(headers_json <nlohmann/json.hpp>)
# These go before Qt's, whose macro `slots` breaks them.
set(headers_torch <ATen/core/Tensor.h> <ATen/core/ivalue.h> <ATen/Context.h>)
set(headers_qt <QtCore>)
set(headers_widgets <QtWidgets> <qcustomplot.h>)
set(headers_test <QTest>)

# Folders that no step, row of data or frame spends its time in. They compile a quarter sooner at -O1.
set(unhurried app/cli core/configs core/experiments core/export core/import core/lab core/lessons core/store core/tuning
    ui/compare ui/design ui/document ui/finder ui/forms ui/groups ui/lab ui/lessons ui/logs ui/map ui/schedule
    ui/transfer ui/tune ui/user_data ui/window)
list(JOIN unhurried "|" unhurried)

# A unit costs seconds before its first line, so these small folders share one.
set(shared_units ui/theme+ui/plotting+ui/widgets+ui/pages ui/train+ui/layers+ui/runs+ui/engines
    ui/forms+ui/design+ui/document+ui/groups ui/compare+ui/map ui/lessons+ui/transfer+ui/user_data ui/finder+ui/tune
    core/results+core/analysis+core/formula core/logs+core/logs/formats core/models+core/models/kinds
    core/curves+core/curves/kinds core/import+core/import/formats core/lab+core/lessons
    core/experiments+core/tuning core/engine/loading+core/engine/networks+core/engine/probes)

# Compiles the target a folder at a time. The further arguments name the lists above to precompile.
function(compile_by_folder target)
  if(NOT LRLAB_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    get_filename_component(source ${source} ABSOLUTE)
    get_filename_component(folder ${source} DIRECTORY)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    set(unit ${shared_units})
    list(FILTER unit INCLUDE REGEX "(^|\\+)${folder}(\\+|$)")
    list(APPEND unit ${folder})
    list(GET unit 0 unit)
    string(MAKE_C_IDENTIFIER ${unit} unit)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
    if(folder MATCHES "^(${unhurried})(/|$)")
      set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${unit}_cxx.cxx
                                  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
    endif()
  endforeach()
  foreach(part ${ARGN})
    target_precompile_headers(${target} PRIVATE ${headers_${part}})
  endforeach()
endfunction()

function(reuse_precompiled target owner)
  if(LRLAB_UNITY)
    # As a library is compiled, or the headers would not fit.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${target} PRIVATE -fPIC)
    target_precompile_headers(${target} REUSE_FROM ${owner})
  endif()
endfunction()
