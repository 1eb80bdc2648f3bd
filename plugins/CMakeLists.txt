# Each folder here is a problem. It is stated in problem.cpp or problem.py, or in definition/ if it
# needs more than those give. Every other source file in the folder is one of its solutions, and
# NAME.flags beside one has the libraries that it links.
#
# histofw compiles these sources as it does a user's. The targets PROBLEM_NAME only have it do so
# ahead of time, for the tests and for an installation that must work with no compiler.

set(folder lib/histofw/plugins)
set(cpp_flags "-Wall -Wextra -Wpedantic -Wshadow")
set(cu_flags "-Xcompiler=-Wall,-Wextra")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # settings.cmake says why.
  string(APPEND cpp_flags " -Wno-restrict -Wno-dangling-reference")
endif()
if(HISTOFW_WERROR)
  string(APPEND cpp_flags " -Werror")
  string(APPEND cu_flags " -Werror=all-warnings -Xcompiler=-Werror")
endif()
if(HISTOFW_SANITIZE)
  string(APPEND cpp_flags " -O1 -fsanitize=address,undefined -fno-sanitize-recover=all")
endif()
set(architectures none)
if(HISTOFW_HAS_CUDA)
  string(REPLACE ";" "," architectures "${CMAKE_CUDA_ARCHITECTURES}")
endif()
file(GLOB common_headers CONFIGURE_DEPENDS common/*.*)
file(GLOB_RECURSE shared_inputs CONFIGURE_DEPENDS ../framework/include/* ../library/include/*
     ../library/src/*.hpp ../library/src/*.cuh)

# Nothing links this. It gives clang-tidy, editors and scripts/check-cards a command for each source.
add_library(shipped_sources OBJECT EXCLUDE_FROM_ALL)
target_link_libraries(shipped_sources PRIVATE histofw::sdk)
target_include_directories(shipped_sources PRIVATE ../library/include)
target_compile_options(shipped_sources PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>
                       $<$<COMPILE_LANGUAGE:CXX>:-Wno-unknown-pragmas>)
set_target_properties(shipped_sources PROPERTIES UNITY_BUILD OFF)

function(add_prebuilt problem source)
  cmake_path(GET source STEM name)
  string(REGEX MATCH "[a-z]+$" language ${source})
  set(stem ${PROJECT_BINARY_DIR}/${folder}/${problem}/${name})
  set(rule DESTINATION ${folder}/${problem} COMPONENT main)
  file(GLOB flags_file CONFIGURE_DEPENDS ${problem}/${name}.flags)
  set(libraries "")
  if(flags_file)
    file(READ ${flags_file} libraries)
    string(REGEX MATCHALL "-l[A-Za-z_]+" libraries "${libraries}")
    list(TRANSFORM libraries REPLACE "^-l" "")
  endif()

  # If the build lacks what a source needs, a marker makes its cases skipped.
  set(lack "")
  foreach(library IN LISTS libraries)
    if(NOT TARGET ${library} AND NOT TARGET CUDA::${library})
      set(lack lib${library})
    endif()
  endforeach()
  if(language STREQUAL "cu" AND NOT HISTOFW_HAS_CUDA)
    set(lack "CUDA toolkit")
  endif()
  if(lack)
    file(WRITE ${stem}.unbuilt "${lack}")
    install(FILES ${stem}.unbuilt ${rule})
    return()
  endif()
  file(REMOVE ${stem}.unbuilt)

  list(FILTER libraries INCLUDE REGEX "^histofw")
  file(GLOB headers CONFIGURE_DEPENDS ${problem}/common/*)
  add_custom_command(OUTPUT ${stem}.so ${stem}.made
    COMMAND histofw --prebuild "${architectures}" ${${language}_flags} ${source}
    DEPENDS ${source} ${flags_file} ${headers} ${common_headers} ${shared_inputs} ${libraries}
            ../framework/compiler/toolchain.cpp ../framework/compiler/cuda.cpp
    COMMENT "Compiling ${problem}/${name}.${language}" VERBATIM)
  add_custom_target(${problem}_${name} ALL DEPENDS ${stem}.so)
  add_dependencies(product ${problem}_${name})
  target_sources(shipped_sources PRIVATE ${source})
  install(FILES ${stem}.so ${stem}.made ${rule} OPTIONAL)
  install(CODE "if(CMAKE_INSTALL_DO_STRIP AND EXISTS \"${stem}.so\")
    execute_process(COMMAND \"${CMAKE_STRIP}\" \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${folder}/${problem}/${name}.so\")
  endif()" COMPONENT main)
endfunction()

# These use the host's own libraries, so they are built with it.
function(add_definition problem)
  file(GLOB sources CONFIGURE_DEPENDS ${problem}/definition/*.cpp)
  add_library(${problem}_definition OBJECT ${sources})
  target_include_directories(${problem}_definition PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${problem}_definition PUBLIC course_reading)
  target_compile_options(${problem}_definition PRIVATE ${HISTOFW_HOST_OPTIMISATION})
  set_target_properties(${problem}_definition PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden UNITY_BUILD_BATCH_SIZE 0)
  add_library(${problem}_problem MODULE)
  target_link_libraries(${problem}_problem PRIVATE ${problem}_definition)
  set_target_properties(${problem}_problem PROPERTIES PREFIX "" OUTPUT_NAME problem
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}/${problem})
  use_private_libraries(${problem}_problem ../..)
  add_dependencies(host ${problem}_problem)
  install(TARGETS ${problem}_problem DESTINATION ${folder}/${problem} COMPONENT main)
endfunction()

add_subdirectory(common/reading)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
file(GLOB statements CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */problem.cpp */definition)
foreach(statement IN LISTS statements)
  cmake_path(GET statement PARENT_PATH problem)
  file(GLOB sources CONFIGURE_DEPENDS ${problem}/*.cpp ${problem}/*.cu)
  foreach(source IN LISTS sources)
    add_prebuilt(${problem} ${source})
  endforeach()
  if(statement MATCHES "definition$")
    add_definition(${problem})
  endif()
endforeach()
