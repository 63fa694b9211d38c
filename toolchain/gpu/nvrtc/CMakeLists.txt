tune_program(tune-nvrtc tune_base programs)
install(FILES tune-nvrtc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT programs)
