# What `cmake --install` installs, by component. Everything is found relative to the programs, so the folder
# can be moved.
#
#   programs     the programs, the Python package, the manual and the desktop's files
#   torch        what the engine needs of LibTorch on a CPU
#   development  lrlab::core
#   cuda         the rest of LibTorch, and NVIDIA's libraries; only when asked for
#   system       Qt, the other libraries that a desktop may lack, and Fashion-MNIST; only when asked for
#   gpu-check    lrlab-cli without LibTorch, and what checks it on a GPU; only when asked for

include(CMakePackageConfigHelpers)
set(private lib/lrlab)
set(doc share/doc/lrlab)
set(desktop ${PROJECT_SOURCE_DIR}/packaging/desktop)

foreach(program lrlab-cli lrlab)
  if(TARGET ${program})
    set_target_properties(${program} PROPERTIES INSTALL_RPATH $ORIGIN/../${private})
    # The older kind of search path, which also serves the libraries' own needs and Qt's plug-ins.
    target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
    install(TARGETS ${program} DESTINATION bin COMPONENT programs)
  endif()
endforeach()

set(generated ${PROJECT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/lrlab-cli.1 ${generated}/lrlab-cli ${generated}/_lrlab-cli ${generated}/lrlab-cli.fish
  COMMAND lrlab-cli generate man > ${generated}/lrlab-cli.1
  COMMAND lrlab-cli generate bash > ${generated}/lrlab-cli
  COMMAND lrlab-cli generate zsh > ${generated}/_lrlab-cli
  COMMAND lrlab-cli generate fish > ${generated}/lrlab-cli.fish
  DEPENDS lrlab-cli
  COMMENT "Writing the manual page and completions")
add_custom_target(installable ALL DEPENDS ${generated}/lrlab-cli.1)
add_dependencies(installable lrlab_api)
if(LRLAB_GUI)
  add_dependencies(installable lrlab)
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)
install(FILES ${generated}/lrlab-cli.1 DESTINATION share/man/man1)
install(FILES ${generated}/lrlab-cli DESTINATION share/bash-completion/completions)
install(FILES ${generated}/_lrlab-cli DESTINATION share/zsh/vendor-completions)
install(FILES ${generated}/lrlab-cli.fish DESTINATION share/fish/vendor_completions.d)
install(DIRECTORY resources/python/ DESTINATION share/lrlab/python PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE ${desktop}/copyright DESTINATION ${doc})
install(DIRECTORY docs DESTINATION ${doc})
# Where the manual's links lead.
install(DIRECTORY resources/examples resources/lessons DESTINATION ${doc}/resources)
if(LRLAB_GUI)
  install(FILES ${desktop}/lrlab.1 DESTINATION share/man/man1)
  install(FILES ${desktop}/lrlab.desktop DESTINATION share/applications)
  install(FILES ${desktop}/lrlab.xml DESTINATION share/mime/packages)
  install(FILES ${desktop}/org.lrlab.lrlab.metainfo.xml DESTINATION share/metainfo)
  install(FILES resources/icons/lrlab.png DESTINATION share/icons/hicolor/128x128/apps)
  install(FILES resources/icons/lrlab.svg DESTINATION share/icons/hicolor/scalable/apps)
endif()

set_target_properties(lrlab_api PROPERTIES INSTALL_RPATH $ORIGIN/lrlab)
target_link_options(lrlab_api PRIVATE LINKER:--disable-new-dtags)
install(TARGETS lrlab_api EXPORT lrlab LIBRARY DESTINATION lib COMPONENT development)
install(DIRECTORY core/api/lrlab DESTINATION include COMPONENT development)
install(EXPORT lrlab NAMESPACE lrlab:: FILE lrlabConfig.cmake DESTINATION lib/cmake/lrlab COMPONENT development)
write_basic_package_version_file(${generated}/lrlabConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${generated}/lrlabConfigVersion.cmake DESTINATION lib/cmake/lrlab COMPONENT development)

get_target_property(torch_root lrlab_engine LRLAB_TORCH_ROOT)
function(install_libraries component)
  install(CODE "execute_process(COMMAND python3 -B [[${PROJECT_SOURCE_DIR}/packaging/carry_libraries.py]] ${component}
                  \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\" [[${PROJECT_BINARY_DIR}/bin]] [[${torch_root}]]
                  [[${qt_plugins}]] COMMAND_ERROR_IS_FATAL ANY)" COMPONENT ${component} ${ARGN})
endfunction()
if(LRLAB_GUI)
  set(qt_plugins ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS})
endif()
install_libraries(torch)
install_libraries(cuda EXCLUDE_FROM_ALL)
install_libraries(system EXCLUDE_FROM_ALL)
if(TARGET lrlab_cuda)
  set_target_properties(lrlab_cuda PROPERTIES INSTALL_RPATH $ORIGIN)
  install(TARGETS lrlab_cuda DESTINATION ${private} COMPONENT cuda EXCLUDE_FROM_ALL)
endif()
install(PROGRAMS ${desktop}/add-to-desktop DESTINATION . COMPONENT system EXCLUDE_FROM_ALL)

set(check COMPONENT gpu-check EXCLUDE_FROM_ALL)
install(TARGETS lrlab-cli DESTINATION bin ${check})
if(TARGET lrlab_cuda)
  install(TARGETS lrlab_cuda DESTINATION ${private} ${check})
endif()
install(PROGRAMS packaging/gpu_check/check packaging/gpu_check/lrlab-cli DESTINATION . ${check})
install(FILES packaging/gpu_check/libraries.py packaging/locate_torch.py LICENSE DESTINATION . ${check})
install(DIRECTORY resources/python/ DESTINATION share/lrlab/python ${check} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY tests/gpu tests/bench tests/support tests/cases DESTINATION tests ${check} FILES_MATCHING
        REGEX "/(report|device_checks|card_tasks|own_models|engine_client)\\.py$"
        REGEX "/(gpu_speed|side_by_side|workloads|torch_peer|jax_peer)\\.py$"
        REGEX "/cases/((optimizers|networks)\\.json|[^/]*\\.safetensors)$"
        REGEX "/(cases/[^./]*|stand_in|__pycache__)$" EXCLUDE)
install_libraries(gpu-check EXCLUDE_FROM_ALL)
get_target_property(torch_version lrlab_engine LRLAB_TORCH_VERSION)
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE glibc)
string(REGEX MATCH "[0-9.]+" glibc "${glibc}")
file(GENERATE OUTPUT ${generated}/built-with.json CONTENT "{\"torch\": \"${torch_version}\", \"glibc\": \"${glibc}\"}\n")
install(FILES ${generated}/built-with.json DESTINATION . ${check})

set(CPACK_PACKAGE_CONTACT "The lrlab project")
set(CPACK_PACKAGE_VENDOR "The lrlab project")
set(CPACK_PACKAGE_DESCRIPTION "Drag a learning-rate schedule, watch a real model's loss under it, and export
the same numbers to your training code. Has a window and a command line, and
carries what it needs of LibTorch.")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_LRLAB_PROCESSOR ${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageVariants.cmake)
include(CPack)
