# find_package(histofw) gives the target histofw::sdk and the command histofw_add_plugin.
include(${CMAKE_CURRENT_LIST_DIR}/histofwTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/histofw_add_plugin.cmake)
