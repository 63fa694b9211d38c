tune_import(nng nng/nng.h nng libnng-dev)
tune_import(mbedtls mbedtls/ssl.h mbedtls libmbedtls-dev) # For a static nng.
tune_import(mbedx509 mbedtls/x509_crt.h mbedx509 libmbedtls-dev)
tune_library(tune_wire LINKS system::nng system::mbedtls system::mbedx509 tune_records)
