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
  # So that each program is linked without the parts of the core that only the other uses.
  -ffunction-sections
  $<$<BOOL:${LRLAB_WERROR}>:-Werror>)
add_link_options(LINKER:--gc-sections)

# False alarms: GCC 12 sees overlaps in std::string, and later ones take any reference that a call with a
# temporary argument returns for a reference to that temporary.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options($<IF:$<VERSION_LESS:$<CXX_COMPILER_VERSION>,13>,-Wno-restrict,-Wno-dangling-reference>)
endif()
