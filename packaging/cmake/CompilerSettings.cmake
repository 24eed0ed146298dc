# Flags for all of lrlab's own code.

find_program(LRLAB_CCACHE ccache)
if(LRLAB_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${LRLAB_CCACHE})
endif()

# Only the engine's loops gain from -O3, and it asks for that itself.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_compile_options(
  -Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor -Woverloaded-virtual
  # Designated initialisers leave fields at their defaults on purpose.
  -Wno-missing-field-initializers
  # A fused multiply-add would round curves differently from their exports.
  -ffp-contract=off
  $<$<BOOL:${LRLAB_WERROR}>:-Werror>)

# GCC 12 reports overlaps in std::string that cannot happen (GCC bug 105329).
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)
endif()
