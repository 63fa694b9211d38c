tune_library(tune_worker FOLDERS audit command cpu gpu helper measure LINKS tune_wire ${CMAKE_DL_LIBS})
tune_program(tune-worker tune_worker worker)
tune_manual(tune-worker tune_worker worker worker_program)
# Otherwise each candidate's process would bind anew the functions that only it calls.
target_link_options(tune-worker PRIVATE LINKER:-z,now)
