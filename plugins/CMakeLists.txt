# add_bundled_plugin(<folder> <component> <source>)
# One source file becomes <folder>/<its name>.so in the build and in an installation. Without a CUDA
# toolkit a .cu file leaves a marker instead, so that its cases are skipped and not unknown.
function(add_bundled_plugin folder component source)
  cmake_path(GET source STEM name)
  cmake_path(GET folder FILENAME prefix)
  set(marker ${PROJECT_BINARY_DIR}/${folder}/${name}.unbuilt)
  if(source MATCHES "\\.cu$" AND NOT HISTOFW_HAS_CUDA)
    file(WRITE ${marker} "")
    file(REMOVE ${PROJECT_BINARY_DIR}/${folder}/${name}.so)
    install(FILES ${marker} DESTINATION ${folder} COMPONENT ${component})
    return()
  endif()
  file(REMOVE ${marker})
  histofw_add_plugin(${prefix}_${name} ${source})
  set_target_properties(${prefix}_${name} PROPERTIES
    OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder} UNITY_BUILD OFF)
  if(component STREQUAL "main")
    add_dependencies(product ${prefix}_${name})
  endif()
  install(TARGETS ${prefix}_${name} DESTINATION ${folder} COMPONENT ${component})
endfunction()

# Every source file in a workload's folder is a plugin. A CMakeLists.txt beside them is needed only
# to link further libraries.
foreach(workload IN LISTS HISTOFW_WORKLOADS)
  file(GLOB sources CONFIGURE_DEPENDS ${workload}/*.cpp ${workload}/*.cu)
  foreach(source IN LISTS sources)
    add_bundled_plugin(lib/histofw/plugins/${workload} main ${source})
  endforeach()
  include(${workload}/CMakeLists.txt OPTIONAL)
endforeach()
