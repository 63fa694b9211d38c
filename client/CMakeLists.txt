tune_library(tune_client LINKS tune_ir tune_lookup_core tune_search tune_wire)
add_subdirectory(session)
