tune_import(sqlite3 sqlite3.h sqlite3 libsqlite3-dev)
tune_library(tune_store LINKS tune_base system::sqlite3)
