tune_import(sqlite3 sqlite3.h sqlite3 libsqlite3-dev)
file(GLOB scripts CONFIGURE_DEPENDS migrations/*.sql queries/*.sql)
tune_embed(${scripts})
tune_library(tune_store LINKS tune_records system::sqlite3)
