tune_library(tune_worker FOLDERS measure runners LINKS tune_wire ${CMAKE_DL_LIBS})
tune_program(tune-worker tune_worker)
