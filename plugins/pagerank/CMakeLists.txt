if(HISTOFW_HAS_CUDA)
  target_link_libraries(pagerank_cusparse PRIVATE CUDA::cusparse)
  # The plugin looks in the toolkit that built it, and then where the system does. CMake adds no
  # such path by itself, as it takes the toolkit's folder for one of the system's.
  set_target_properties(pagerank_cusparse PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
endif()
