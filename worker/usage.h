// The command line of tune-worker.
#pragma once

#include "base/program.h"

extern const struct program worker_program;
