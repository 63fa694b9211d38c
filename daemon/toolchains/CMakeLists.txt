tune_embed(templates/shim.c templates/screen.cl)
tune_library(tune_toolchains FOLDERS cpu gpu LINKS tune_space)
add_subdirectory(gpu/nvrtc)
