// Specs for commands, and what tuning them gives.
#pragma once

#include "tests/support/shell.h"

// Writes c.json, for the command named "c". `keys` are the spec's others, with ' for ".
void command_write(const char *keys);

// Writes an executable script for sh.
void script_write(const char *path, const char *body);

// The line of `tune run c.json --json OPTIONS`, which must exit with `status`.
const cJSON *command_tune(int status, const char *options);

// The trial whose knob X has this value.
const cJSON *command_trial(const cJSON *result, int x);
