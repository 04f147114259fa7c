limn_room(system LIBRARIES fmt::fmt ${CMAKE_DL_LIBS})
target_compile_definitions(limn_system PRIVATE LIMN_MODULES_FROM_BIN="../${LIMN_MODULE_DIR}")
