// A place in a kernel where it waits for the test, so that a fault always meets a running trial.
// The spec needs GATE_TIMEOUT, and the run GATE_OPTION, or else the wait is cut short.
#pragma once

#include <stdbool.h>

#define GATE_TIMEOUT "'timeout': 1000, "
#define GATE_OPTION " --no-cutoff"

// Where a farm's jobs may write too, so that they can leave signs for the test.
#define GATE_FOLDER "signs"

// Makes that folder, and gives the option that grants it.
const char *gate_grant(void);

// Closes the gate. Gives a C statement, which needs unistd.h and waits there if `condition` holds.
const char *gate_close(const char *condition);

bool gate_is_reached(void);
void gate_open(void);
