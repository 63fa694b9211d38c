tune_library(tune_space FOLDERS expr knobs spec LINKS tune_base)
