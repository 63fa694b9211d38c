// Scripts that teach a shell a program's commands, options and their values. The caller frees them.
#pragma once

#include "base/program.h"

NEVER_NULL char *completion_bash(const struct program *program);
NEVER_NULL char *completion_zsh(const struct program *program);
NEVER_NULL char *completion_fish(const struct program *program);
