# Debian 12's CMake 3.25.1 does not know nvcc's flag for C++20.
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()

set(HISTOFW_CMAKE_DIR ${CMAKE_CURRENT_LIST_DIR} CACHE INTERNAL "")

# histofw_add_plugin(<name> <source>...)
# Builds <name>.so from C++ or CUDA sources, in a target called <name>.
# It is a macro because it enables CUDA for a .cu file, which a function cannot.
macro(histofw_add_plugin name)
  if("${ARGN}" MATCHES "\\.cu(;|$)" AND NOT CMAKE_CUDA_COMPILER_LOADED)
    set(HISTOFW_CUDA ON)
    include(${HISTOFW_CMAKE_DIR}/cuda.cmake)
  endif()
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE histofw::sdk)
  # Hidden symbols keep two plugins that use the same class name apart.
  set_target_properties(${name} PROPERTIES
    PREFIX ""
    CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    CUDA_STANDARD 20
    CUDA_RUNTIME_LIBRARY Static)
  target_compile_options(${name} PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;--expt-relaxed-constexpr>")
endmacro()
