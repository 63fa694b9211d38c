tune_embed(templates/shim.c templates/screen.cl)
tune_library(tune_toolchains FOLDERS command cpu gpu LINKS tune_space tune_wire)
add_subdirectory(gpu/nvrtc)
