# Each file in commands/ defines `const struct command command_<its stem>`: one row of the table.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/commands commands/*.c)
list(TRANSFORM commands REPLACE "(.*)\\.c" "COMMAND(\\1)\n")
list(JOIN commands "" rows)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/generated/cli/commands.inc CONTENT "${rows}")

tune_library(tune_cli FOLDERS answers commands stores LINKS tune_report tune_ship)
tune_program(tune tune_cli programs)
tune_manual(tune tune_cli programs cli_program)
