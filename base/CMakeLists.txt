find_package(Threads REQUIRED)
tune_import(cjson cjson/cJSON.h cjson libcjson-dev)
tune_import(mbedcrypto mbedtls/md.h mbedcrypto libmbedtls-dev)
tune_library(tune_base FOLDERS machine sandbox
    LINKS system::cjson system::mbedcrypto Threads::Threads m ${CMAKE_DL_LIBS})
