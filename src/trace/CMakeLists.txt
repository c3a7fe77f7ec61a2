file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(hipar PRIVATE ${sources})
