# Builds under LRLAB_SANITIZE. They use Clang, which compiles them several times as fast as GCC does.

if(LRLAB_SANITIZE)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "LRLAB_SANITIZE needs Clang, and the compiler is ${CMAKE_CXX_COMPILER_ID}; use the preset 'sanitize'.")
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "")
  add_compile_options(-fsanitize=${LRLAB_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -gline-tables-only
                      -fdebug-compilation-dir=. -fPIC "SHELL:-Xclang -fno-pch-timestamp")
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${LRLAB_SANITIZE} -fuse-ld=lld)
endif()

# Unoptimised, the readers and the training loop would be too slow to test.
function(optimise_under_sanitizers target)
  if(LRLAB_SANITIZE)
    target_compile_options(${target} PRIVATE -O1)
  endif()
endfunction()
