find_package(CLI11 2.1 REQUIRED)
find_package(Threads REQUIRED)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(lrlab-cli ${cli_sources})
target_link_libraries(lrlab-cli PRIVATE lrlab_engine CLI11::CLI11 Threads::Threads)
compile_by_folder(lrlab-cli)

# The programs put this folder on the path of the user's Python, so the package need not be installed there.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/lrlab/python)
foreach(part lrlab examples)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/python/${part} ${PROJECT_BINARY_DIR}/share/lrlab/python/${part} SYMBOLIC)
endforeach()

if(LRLAB_GUI)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/doc/lrlab)
  foreach(part README.md CHANGELOG.md LICENSE docs resources)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${part} ${PROJECT_BINARY_DIR}/share/doc/lrlab/${part} SYMBOLIC)
  endforeach()
  add_executable(lrlab window/main.cpp)
  target_link_libraries(lrlab PRIVATE lrlab_ui)
  reuse_precompiled(lrlab lrlab_ui)
  # The window trains through the lrlab-cli beside it.
  add_dependencies(lrlab lrlab-cli)
endif()
