tune_embed(templates/shim.c)
tune_library(tune_toolchains FOLDERS cpu LINKS tune_space)
