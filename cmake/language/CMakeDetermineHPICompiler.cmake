# The language HPI, whose sources are objects and whose compiler copies them. CMake wants each of this folder's files.
file(WRITE "${CMAKE_PLATFORM_INFO_DIR}/CMakeHPICompiler.cmake" "set(CMAKE_HPI_COMPILER_LOADED 1)\n")
set(CMAKE_HPI_COMPILER "${CMAKE_COMMAND}" CACHE INTERNAL "")
set(CMAKE_HPI_COMPILER_ENV_VAR "")
