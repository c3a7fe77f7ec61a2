# The library's binary interface, and the installed package. Every path in the package is relative, so it can be moved.

include(CMakePackageConfigHelpers)

foreach(library hipar hipar-mpi)
    if(NOT TARGET ${library})
        continue()
    endif()
    # The major version. Raise it when scripts/check-abi finds a change that would break a program already built.
    set_target_properties(${library} PROPERTIES VERSION 1.0.0 SOVERSION 1)
    if(BUILD_SHARED_LIBS)
        target_link_options(${library} PRIVATE "-Wl,--version-script=${CMAKE_CURRENT_LIST_DIR}/hipar.map")
        set_property(TARGET ${library} APPEND PROPERTY LINK_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/hipar.map")
    endif()
endforeach()
# Kernel objects call the maths library, the library's own among them.
target_link_libraries(hipar PUBLIC m)
if(BUILD_SHARED_LIBS)
    set(pc_libraries -lm)
else()
    set(pc_libraries ${OpenMP_C_LIBRARIES} -pthread -ldl -lm)
    # This puts the folder on a program's search path, by which the library finds its plugins.
    target_link_directories(hipar INTERFACE "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/lib>" "$<INSTALL_INTERFACE:lib>")
endif()
list(JOIN pc_libraries " " pc_libraries)

install(TARGETS hipar hipar-cc EXPORT hipar INCLUDES DESTINATION include)
install(DIRECTORY include/hipar device/hipar DESTINATION include)
install(DIRECTORY fortran DESTINATION share/hipar PATTERN generator EXCLUDE)
install(FILES LICENSE DESTINATION share/doc/hipar)

set(package "${PROJECT_BINARY_DIR}/package")
configure_file(cmake/hipar.pc.in "${package}/hipar.pc" @ONLY)
configure_file(cmake/hiparConfig.cmake.in "${package}/hiparConfig.cmake" @ONLY)
write_basic_package_version_file("${package}/hiparConfigVersion.cmake" COMPATIBILITY SameMajorVersion)
install(FILES "${package}/hipar.pc" DESTINATION lib/pkgconfig)
install(FILES "${package}/hiparConfig.cmake" "${package}/hiparConfigVersion.cmake" cmake/HiparKernels.cmake
              cmake/HiparFortran.cmake DESTINATION lib/cmake/hipar)
install(DIRECTORY cmake/language DESTINATION lib/cmake/hipar)
install(EXPORT hipar NAMESPACE hipar:: FILE hiparTargets.cmake DESTINATION lib/cmake/hipar)
if(TARGET hipar-mpi)
    configure_file(cmake/hipar-mpi.pc.in "${package}/hipar-mpi.pc" @ONLY)
    install(FILES "${package}/hipar-mpi.pc" DESTINATION lib/pkgconfig)
    install(TARGETS hipar-mpi EXPORT hipar-mpi)
    install(EXPORT hipar-mpi NAMESPACE hipar:: FILE hiparMpiTargets.cmake DESTINATION lib/cmake/hipar)
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_PACKAGE_CONTACT "The hipar developers")
    set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
    set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/;^${PROJECT_SOURCE_DIR}/build[^/]*/")
    set(CPACK_STRIP_FILES ON)
    # The vendors' libraries are left out: a plugin that cannot load only hides its devices.
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, libgomp1, libstdc++6, g++")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "hipcc, libclang-dev")
    include(CPack)
endif()
