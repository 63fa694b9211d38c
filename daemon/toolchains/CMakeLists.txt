tune_library(tune_toolchains LINKS tune_space)
