add_test(NAME test.run-built.turns COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-turns)
add_test(NAME test.compare-ranks COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-ranks)
