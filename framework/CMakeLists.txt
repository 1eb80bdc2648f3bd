add_library(histofw_sdk INTERFACE)
add_library(histofw::sdk ALIAS histofw_sdk)
target_include_directories(histofw_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(histofw_sdk INTERFACE cxx_std_20)

# add_folder(<folder> <STATIC|SHARED> <the folders that it uses>...)
# A library for each folder. Its include path has links to its own folder and to those below it, and
# to no other, so an include that goes upwards does not compile.
function(add_folder folder kind)
  set(target histofw_${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/(main|no_gpu).cpp$")
  add_library(${target} ${kind} ${sources})
  set(view ${CMAKE_CURRENT_BINARY_DIR}/views/${folder})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${view}/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${view})
  list(TRANSFORM ARGN PREPEND histofw_)
  target_link_libraries(${target} PUBLIC ${ARGN})
  # In a unity build a folder is one translation unit, which halves the time of a full build.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${target} PRIVATE ${HISTOFW_HOST_OPTIMISATION})
  if(kind STREQUAL "SHARED")
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/histofw)
    use_private_libraries(${target} .)
    install(TARGETS ${target} LIBRARY DESTINATION lib/histofw COMPONENT main)
  endif()
endfunction()

# The course's workloads are plugins that use these two, and must share the host's thread pool.
add_folder(support SHARED sdk dependencies)
add_folder(problem SHARED support)
add_folder(results STATIC support)
add_folder(experiment STATIC results problem)
add_folder(worker STATIC results problem)
add_folder(judge STATIC worker)
add_folder(compiler STATIC results)
add_folder(runner STATIC compiler judge experiment)
add_folder(report STATIC results)
add_folder(tuning STATIC runner)
add_folder(cluster STATIC runner)
add_folder(grading STATIC runner)
add_folder(diagnosis STATIC runner)
add_folder(cli STATIC cluster tuning grading diagnosis report)

target_link_libraries(histofw_support PRIVATE ZLIB::ZLIB)
target_link_libraries(histofw_experiment PRIVATE ${HISTOFW_YAML_LIBRARY})
target_link_libraries(histofw_grading PRIVATE ${HISTOFW_YAML_LIBRARY})
target_link_libraries(histofw_compiler PUBLIC Boost::program_options PRIVATE ${HISTOFW_YAML_LIBRARY})

# Python loads the judge and the worker from this library.
add_folder(python SHARED judge)
set_target_properties(histofw_results histofw_worker histofw_judge PROPERTIES
                      POSITION_INDEPENDENT_CODE ON)
target_link_options(histofw_python PRIVATE LINKER:--exclude-libs,ALL)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/histofw)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/python ${PROJECT_BINARY_DIR}/lib/histofw/python SYMBOLIC)
install(DIRECTORY python DESTINATION lib/histofw COMPONENT main FILES_MATCHING PATTERN *.py
        PATTERN __pycache__ EXCLUDE)
# These do little work, and the first run waits for them to compile.
foreach(folder cli cluster compiler diagnosis experiment grading report runner tuning)
  target_compile_options(histofw_${folder} PRIVATE $<$<CONFIG:Release>:-Og>)
endforeach()
# These loops draw and compare whole arrays, between any two runs.
target_compile_options(histofw_problem PRIVATE $<$<CONFIG:Release>:-O2>)

add_custom_target(histofw_build_info
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR}
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp -DVERSION=${PROJECT_VERSION}
          -DBUILD_TYPE=$<CONFIG> "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          -DTOOLKIT=${CMAKE_CUDA_COMPILER_VERSION} -DCOMPILER_PATH=${CMAKE_CXX_COMPILER}
          -DNVCC_PATH=${CMAKE_CUDA_COMPILER} -DNVCC_HOST_PATH=${CMAKE_CUDA_HOST_COMPILER}
          -P ${PROJECT_SOURCE_DIR}/cmake/write_build_info.cmake
  BYPRODUCTS build_info.cpp
  VERBATIM)
target_sources(histofw_results PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(histofw_results histofw_build_info)

if(HISTOFW_HAS_CUDA)
  file(GLOB sources CONFIGURE_DEPENDS worker/gpu/*.cu)
  # One unit, since nvcc reads the same headers again for each file and each architecture.
  list(TRANSFORM sources REPLACE ".+" "#include \"\\0\"\n")
  string(JOIN "" includes ${sources})
  file(CONFIGURE OUTPUT gpu.cu CONTENT "${includes}")
  target_sources(histofw_worker PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/gpu.cu)
  target_link_libraries(histofw_worker PUBLIC CUDA::cudart_static)
else()
  target_sources(histofw_worker PRIVATE worker/gpu/no_gpu.cpp)
  # An object of its own, as gpu.cu is, so that a test program can link another in its place.
  set_source_files_properties(worker/gpu/no_gpu.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

add_executable(histofw cli/main.cpp)
target_link_libraries(histofw PRIVATE histofw_cli)
target_compile_options(histofw PRIVATE ${HISTOFW_HOST_OPTIMISATION})
use_private_libraries(histofw ../lib/histofw)
install(TARGETS histofw DESTINATION bin COMPONENT main)
