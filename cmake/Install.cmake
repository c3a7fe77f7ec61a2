install(DIRECTORY include/hipar DESTINATION include)
