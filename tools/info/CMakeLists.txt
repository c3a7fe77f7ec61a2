hipar_add_program(hipar-info SOURCES main.c)
install(TARGETS hipar-info)
