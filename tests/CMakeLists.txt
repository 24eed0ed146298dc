find_package(Qt6 REQUIRED COMPONENTS Test)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
set(CMAKE_AUTOMOC ON)
# Tests are compiled more often than they take time to run.
add_compile_options(-O0)
# In a folder's unit GCC takes each suite for a header, and so objects to its use of private types.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
add_custom_target(tests)
add_dependencies(tests lrlab-cli)
# What moc writes for the suites, which is all that clang-tidy needs to be built.
add_custom_target(suite_mocs)

add_library(event_records STATIC support/event_records.cpp)
target_link_libraries(event_records PUBLIC lrlab_core PRIVATE ${ISAL_LIBRARY})
# The benchmark writes millions.
target_compile_options(event_records PRIVATE -O2)
add_library(test_support STATIC support/fixtures.cpp support/bowl_losses.cpp)
target_link_libraries(test_support PUBLIC event_records Qt6::Test)
add_library(suite_main OBJECT support/suite.cpp)
target_link_libraries(suite_main PUBLIC test_support)

set(environment QT_QPA_PLATFORM=offscreen LC_ALL=C.UTF-8 QTEST_FUNCTION_TIMEOUT=1800000)
set(patience 1200)
if(LRLAB_SANITIZE)
  list(APPEND environment LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0
       UBSAN_OPTIONS=print_stacktrace=1)
  set(patience 1800)
endif()

# Makes a program of the suites that match the patterns and that no earlier program has. Each suite is a test, and
# runs in the source folder, where it finds cases/ and the scripts.
function(add_suites program)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "" "SOURCES;LIBRARIES;HEADERS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${_SOURCES})
  list(REMOVE_ITEM sources ${taken})
  set(taken ${taken} ${sources} PARENT_SCOPE)
  add_executable(${program} ${sources})
  target_link_libraries(${program} PRIVATE suite_main ${_LIBRARIES})
  compile_by_folder(${program} ${_HEADERS})
  add_dependencies(tests ${program})
  set_target_properties(${program} PROPERTIES AUTOGEN_ORIGIN_DEPENDS OFF)
  add_dependencies(suite_mocs ${program}_autogen)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    set(when "")
    if(source MATCHES "/tests/targets/")
      set(when CONFIGURATIONS targets)
    endif()
    add_test(NAME ${name} ${when} COMMAND ${program} ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES TIMEOUT ${patience} ENVIRONMENT "${environment}")
  endforeach()
endfunction()

find_package(LibTorch REQUIRED QUIET)
add_library(operation_recorder STATIC support/operation_recorder.cpp)
target_link_libraries(operation_recorder PUBLIC lrlab_engine LibTorch::LibTorch)

add_library(fuzz_readers STATIC fuzz/readers.cpp fuzz/text_readers.cpp fuzz/log_readers.cpp)
compile_by_folder(fuzz_readers)
target_include_directories(fuzz_readers SYSTEM PRIVATE ${ZIP_INCLUDE_DIR})
find_package(ZLIB REQUIRED)
target_link_libraries(fuzz_readers PUBLIC event_records PRIVATE ZLIB::ZLIB ${ZIP_LIBRARY})
# Compiled in every build, so that it keeps in step.
add_library(fuzz_entry OBJECT fuzz/fuzzer.cpp)
target_link_libraries(fuzz_entry PUBLIC fuzz_readers)
add_dependencies(tests fuzz_entry)
if(LRLAB_SANITIZE MATCHES fuzzer)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_entry)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer LINKER:--allow-multiple-definition)
endif()

# It replaces malloc, so it shares no program.
add_suites(allocation_tests SOURCES core/engine/allocation_test.cpp LIBRARIES operation_recorder)
add_suites(engine_tests SOURCES core/engine/*_test.cpp core/client/*_test.cpp core/experiments/*_test.cpp
           core/tuning/*_test.cpp core/lab/*_test.cpp LIBRARIES operation_recorder HEADERS standard torch qt test)
add_suites(core_tests SOURCES core/*_test.cpp app/*_test.cpp packaging/*_test.cpp fuzz/*_test.cpp
           LIBRARIES fuzz_readers HEADERS standard json qt test)
if(LRLAB_GUI)
  add_library(window_driver STATIC support/window_driver.cpp support/monkey.cpp)
  target_link_libraries(window_driver PUBLIC lrlab_ui test_support)
  compile_by_folder(window_driver standard widgets test)
  add_suites(window_tests SOURCES ui/*_test.cpp targets/*_test.cpp LIBRARIES window_driver)
  reuse_precompiled(window_tests window_driver)
endif()

if(LRLAB_SANITIZE)
  return()
endif()
add_dependencies(tests installable)

# Benchmarks are built with the tests, and run by `./run bench`.
add_executable(sampling_cost bench/sampling_cost.cpp)
target_link_libraries(sampling_cost PRIVATE lrlab_engine)
add_executable(data_memory bench/data_memory.cpp)
target_link_libraries(data_memory PRIVATE lrlab_core)
add_dependencies(tests sampling_cost data_memory)

# The GPU's stand-in has the calls of CUDA 13.
if(TARGET LibTorch::Cuda AND LibTorch_CUDA_VERSION EQUAL 13)
  file(GLOB sources CONFIGURE_DEPENDS gpu/stand_in/*.cpp)
  add_library(stand_in SHARED ${sources})
  target_include_directories(stand_in SYSTEM PRIVATE $<TARGET_PROPERTY:LibTorch::Cuda,INTERFACE_INCLUDE_DIRECTORIES>)
  set_target_properties(stand_in PROPERTIES OUTPUT_NAME cuda SOVERSION 1 AUTOMOC OFF
                                            LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/stand_in)
  add_dependencies(tests stand_in)
endif()

set(python ${PROJECT_SOURCE_DIR}/.deps/venv/bin/python)
if(NOT EXISTS ${python})
  set(python python3)
endif()
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS *_test.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  get_filename_component(folder ${script} DIRECTORY)
  if(folder STREQUAL ${CMAKE_CURRENT_SOURCE_DIR}/targets)
    # These need the real frameworks, so only `ctest -C targets` runs them.
    add_test(NAME ${name} CONFIGURATIONS targets COMMAND ${PROJECT_SOURCE_DIR}/.deps/targets/bin/python -B ${script})
    # Huge pages make their many imports quicker. Other suites measure memory, so they go without.
    set_tests_properties(${name} PROPERTIES LABELS targets ENVIRONMENT_MODIFICATION GLIBC_TUNABLES=set:glibc.malloc.hugetlb=1)
  else()
    add_test(NAME ${name} COMMAND ${python} -B ${script})
  endif()
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77 ENVIRONMENT
                       "LRLAB_CLI=${PROJECT_BINARY_DIR}/bin/lrlab-cli;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support")
endforeach()

if(LRLAB_GUI)
  foreach(name drag_cost forecast_speed live_editing race_cost lesson_times log_reading)
    add_executable(${name} bench/${name}.cpp)
    target_link_libraries(${name} PRIVATE window_driver)
    reuse_precompiled(${name} window_driver)
    add_dependencies(tests ${name})
  endforeach()
  add_executable(screenshots manual/screenshots.cpp)
  target_link_libraries(screenshots PRIVATE window_driver)
  reuse_precompiled(screenshots window_driver)
  add_dependencies(tests screenshots)
  set_target_properties(screenshots PROPERTIES AUTOGEN_ORIGIN_DEPENDS OFF)
  add_dependencies(suite_mocs screenshots_autogen)
endif()
