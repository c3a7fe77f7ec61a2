file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(hipar PRIVATE ${sources} $<TARGET_OBJECTS:hipar-compile>)
add_dependencies(hipar hipar-headers)
