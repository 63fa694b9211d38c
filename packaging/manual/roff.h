// Manual pages, in roff with the `man` macros. The caller frees them.
#pragma once

#include "base/program.h"

NEVER_NULL char *roff_program(const struct program *program);
NEVER_NULL char *roff_command(const struct program *program, const struct command *command);
