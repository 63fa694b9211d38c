// How a store waits for another process's lock on it, and how a program comes to hear of that.
#pragma once

#include <stdbool.h>
#include <stdio.h>

#define LOCK_WAIT_REASON "another process to release the store"

// From now on each long wait gets a line in `file`. Call it before any thread uses a store.
void lock_wait_report_to(FILE *file);

// True while any thread is in a long wait.
bool lock_wait_is_long(void);

// SQLite's busy handler: sleeps a moment after this many failed attempts, or gives up with 0.
int lock_wait_sleep(void *store, int attempts);
