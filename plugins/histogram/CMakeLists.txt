# simd and hybrid share the CPU code. It is a library because nvcc cannot parse its intrinsics.
file(GLOB cpu_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/cpu/*.cpp)
add_library(histogram_cpu STATIC ${cpu_sources})
target_link_libraries(histogram_cpu PUBLIC histofw::sdk)
set_target_properties(histogram_cpu PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

target_link_libraries(histogram_simd PRIVATE histogram_cpu)
if(HISTOFW_HAS_CUDA)
  target_link_libraries(histogram_hybrid PRIVATE histogram_cpu)
endif()
