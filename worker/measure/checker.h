// Calls the spec's own check on a candidate's outputs, in the measuring child.
#pragma once

#include "worker/measure/turn.h"

struct checker;

// `library` is from dlopen(). Null if it has no check. The binding must outlive it.
struct checker *checker_new(void *library, const struct binding *binding);
void checker_free(struct checker *checker);

// True if the check accepts the outputs, or has accepted the very same before. The numbers that it
// printed go to the state's metrics. `checker` may be null. Threads take turns.
bool checker_accepts(struct checker *checker, struct child_state *state, struct error *why);

// The same, under a deadline of its own, and so for one thread only.
bool checker_judge(struct checker *checker, const struct turn *turn, struct error *why);
