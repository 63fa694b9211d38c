tune_library(tune_search LINKS tune_space)
