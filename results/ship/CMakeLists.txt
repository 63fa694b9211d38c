file(GLOB templates CONFIGURE_DEPENDS library/templates/*)
tune_embed(${templates})
tune_library(tune_ship FOLDERS library LINKS tune_client tune_lookup_core tune_toolchain)
