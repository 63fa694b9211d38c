// A place in a kernel where it waits for the test, so that a fault always meets a running trial.
// The spec needs GATE_TIMEOUT, and the run GATE_OPTION, or else the wait is cut short.
#pragma once

#include <stdbool.h>

#define GATE_TIMEOUT "'timeout': 1000, "
#define GATE_OPTION " --no-cutoff"

// Closes the gate. Gives a C statement, which needs unistd.h and waits there if `condition` holds.
const char *gate_close(const char *condition);

bool gate_is_reached(void);
void gate_open(void);
