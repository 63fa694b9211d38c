tune_library(tune_lookup_core FOLDERS library LINKS tune_store tune_formats tune_space)
add_subdirectory(library)
