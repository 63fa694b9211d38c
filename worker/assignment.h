// One leased order, from the worker's side: its files, its heartbeats and its report.
#pragma once

#include "worker/worker.h"

// Carries out the order in `grant`, a reply to a poll.
void assignment_carry_out(struct worker *worker, const struct reply *grant, struct report *out);
