tune_library(tune_ir LINKS tune_base)
