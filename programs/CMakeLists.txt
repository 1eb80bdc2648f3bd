add_executable(histoText histo_text/main.cpp histo_text/stream_counter.cpp)
target_link_libraries(histoText PRIVATE histofw_core)
target_compile_options(histoText PRIVATE $<$<CONFIG:Release>:-O1>)
install(TARGETS histoText DESTINATION bin COMPONENT main)
