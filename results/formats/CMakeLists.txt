tune_import(zlib zlib.h z zlib1g-dev)
tune_library(tune_formats LINKS tune_space tune_store system::zlib)
