tune_library(tune_worker FOLDERS measure runners LINKS tune_wire ${CMAKE_DL_LIBS})
