// Runs a spec's set-up, and finds which inputs it leaves free to be drawn again.
#pragma once

#include "worker/measure/runner.h"

// Works on a new dataset's live buffers. An input that the set-up writes, or makes others from, is
// no longer random. An input error means a bad workload.
bool setup_run(struct dataset *dataset, const struct runner *runner, struct error *err);
