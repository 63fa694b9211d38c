// The command line of tune-server.
#pragma once

#include "base/program.h"

extern const struct program server_program;
