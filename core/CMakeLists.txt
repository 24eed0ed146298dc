find_package(nlohmann_json 3.10 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(muparser 2.3.3 REQUIRED)
find_package(yaml-cpp 0.7 REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(JPEG REQUIRED)
find_package(Threads REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(SQLite3 3.31 REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
find_path(ISAL_INCLUDE_DIR isa-l/crc.h REQUIRED)
# libzip's own CMake package demands its command-line tools.
find_library(ZIP_LIBRARY zip REQUIRED)
find_path(ZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(MAGIC_LIBRARY magic REQUIRED)
find_path(MAGIC_INCLUDE_DIR magic.h REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(B64_LIBRARY b64 REQUIRED)
find_path(B64_INCLUDE_DIR b64/cencode.h REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
file(CONFIGURE OUTPUT ${generated}/version.h CONTENT [[
#pragma once
namespace lrlab {
inline constexpr const char* version = "@PROJECT_VERSION@";
}
]])

file(GLOB templates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/export/*.py
     ${PROJECT_SOURCE_DIR}/resources/python/lrlab/standalone/[a-z]*.py
     ${PROJECT_SOURCE_DIR}/resources/python/lrlab/standalone/rules/[a-z]*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
set(template_entries "")
foreach(template ${templates})
  string(REGEX REPLACE "^.*/(export/|(standalone/))([a-z_/]+)\\.py$" "\\1\\3" name ${template})
  string(REGEX REPLACE "^export/" "" name ${name})
  file(READ ${template} text)
  string(APPEND template_entries "{\"${name}\", R\"template(${text})template\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${generated}/export_templates.h @ONLY CONTENT [[
#pragma once
#include <map>
#include <string_view>
namespace lrlab {
inline const std::map<std::string_view, std::string_view>& exportTemplates() {
    static const std::map<std::string_view, std::string_view> all{@template_entries@};
    return all;
}
}
]])

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^(engine|api)/")
add_library(lrlab_core STATIC ${sources})
target_include_directories(lrlab_core PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
target_include_directories(lrlab_core SYSTEM PRIVATE ${B64_INCLUDE_DIR} ${CSV_INCLUDE_DIR} ${MAGIC_INCLUDE_DIR}
                                                     ${UTF8PROC_INCLUDE_DIR} ${ZIP_INCLUDE_DIR} ${ISAL_INCLUDE_DIR}
                                                     ${PROTOZERO_INCLUDE_DIR} ${RAPIDJSON_INCLUDE_DIR} ${TOML_INCLUDE_DIR})
target_link_libraries(lrlab_core PUBLIC nlohmann_json::nlohmann_json
                      PRIVATE ZLIB::ZLIB muparser::muparser ${B64_LIBRARY} ${CSV_LIBRARY} ${ZIP_LIBRARY}
                              ${MAGIC_LIBRARY} ${UTF8PROC_LIBRARY} PNG::PNG JPEG::JPEG Threads::Threads
                              ${ISAL_LIBRARY} SQLite::SQLite3 Eigen3::Eigen
                              # Its target was renamed in 0.8.
                              $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

compile_by_folder(lrlab_core standard json)
optimise_under_sanitizers(lrlab_core)

# The core as other programs get it: one small header, with the rest hidden so that it can change.
add_library(lrlab_api SHARED api/schedule.cpp)
target_link_libraries(lrlab_api PRIVATE lrlab_core)
target_include_directories(lrlab_api INTERFACE $<INSTALL_INTERFACE:include>)
target_compile_features(lrlab_api INTERFACE cxx_std_17)
target_link_options(lrlab_api PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(lrlab_api PROPERTIES OUTPUT_NAME lrlab EXPORT_NAME core VERSION ${PROJECT_VERSION} SOVERSION 0
                                           CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_subdirectory(engine)
