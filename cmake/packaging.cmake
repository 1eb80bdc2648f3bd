# What an installation holds besides programs and plugins, and the packages that CPack makes of it.
# The component `main` is the product. `tests` is installed only when it is asked for by name.

# The build folder is laid out like an installation, so that programs find their files in both.
function(install_folder source parent)
  cmake_path(GET source FILENAME name)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${source} ${PROJECT_BINARY_DIR}/${parent}/${name} SYMBOLIC)
  install(DIRECTORY ${source} DESTINATION ${parent} ${ARGN})
endfunction()

function(install_files folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  foreach(source IN LISTS ARGN)
    configure_file(${source} ${PROJECT_BINARY_DIR}/${folder}/ COPYONLY)
  endforeach()
  install(FILES ${ARGN} DESTINATION ${folder} COMPONENT main)
endfunction()

install_folder(experiments share/histofw COMPONENT main)
install_folder(framework/include/histofw include COMPONENT main)
install_folder(plugins share/histofw COMPONENT main PATTERN definition EXCLUDE
               PATTERN reading EXCLUDE
               PATTERN __pycache__ EXCLUDE)
install_folder(library share/histofw COMPONENT main FILES_MATCHING PATTERN *.hpp PATTERN *.cuh
               PATTERN tests EXCLUDE PATTERN python EXCLUDE)
install_folder(templates share/histofw COMPONENT main)
install_folder(docs share/doc/histofw COMPONENT main)
install_folder(tests/compatibility share/histofw COMPONENT tests EXCLUDE_FROM_ALL)
install(FILES README.md CONTRIBUTING.md LICENSE environment.yml DESTINATION share/doc/histofw COMPONENT main
        OPTIONAL)
install_files(share/bash-completion/completions completion/histofw)

include(CMakePackageConfigHelpers)
set(config_folder lib/cmake/histofw)
set_target_properties(histofw_sdk PROPERTIES EXPORT_NAME sdk)
install(TARGETS histofw_sdk EXPORT histofwTargets COMPONENT main)
install(EXPORT histofwTargets NAMESPACE histofw:: DESTINATION ${config_folder} COMPONENT main)
export(EXPORT histofwTargets NAMESPACE histofw:: FILE ${config_folder}/histofwTargets.cmake)
# Plugin source keeps compiling in every later release.
write_basic_package_version_file(generated/histofwConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install_files(${config_folder} cmake/histofwConfig.cmake cmake/histofw_add_plugin.cmake
              cmake/cuda.cmake cmake/choose_cuda.sh
              ${PROJECT_BINARY_DIR}/generated/histofwConfigVersion.cmake)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME histofw-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The histofw authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot, g++")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, bash-completion, bubblewrap, libarchive-tools")
if(HISTOFW_HAS_CUDA AND NOT "$CACHE{CMAKE_CUDA_ARCHITECTURES};${HISTOFW_CUDAARCHS}" MATCHES "all")
  set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_BINARY_DIR}/generated/few_architectures.cmake)
  file(CONFIGURE OUTPUT ${CPACK_PRE_BUILD_SCRIPTS} @ONLY CONTENT [[
message(WARNING "This build has code only for the architectures @CMAKE_CUDA_ARCHITECTURES@. "
                "scripts/package makes packages for every family of cards.")
]])
endif()
include(CPack)

# The test programs, as a second archive that unpacks into the folder of the first.
file(CONFIGURE OUTPUT CPackTestsConfig.cmake @ONLY CONTENT [[
include(${CMAKE_CURRENT_LIST_DIR}/CPackConfig.cmake)
set(CPACK_GENERATOR TGZ)
set(CPACK_COMPONENTS_ALL tests)
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
]])
