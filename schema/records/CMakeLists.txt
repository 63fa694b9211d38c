tune_library(tune_records LINKS tune_base)
