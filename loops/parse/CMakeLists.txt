# Debian keeps each version of LLVM under a prefix of its own.
file(GLOB llvm_headers /usr/lib/llvm-*/include/clang-c)
list(SORT llvm_headers COMPARE NATURAL ORDER DESCENDING)
list(TRANSFORM llvm_headers REPLACE "/include/clang-c$" "" OUTPUT_VARIABLE llvm_prefixes)
list(APPEND CMAKE_PREFIX_PATH ${llvm_prefixes})
tune_import(clang clang-c/Index.h clang libclang-dev)

tune_library(tune_parse FOLDERS draft LINKS tune_ir tune_records system::clang)
tune_program(tune-parse tune_parse programs)
install(FILES tune-parse.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT programs)
