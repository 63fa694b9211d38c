// One task's part of a run's summary.
#pragma once

#include "schema/store/store.h"
#include "schema/wire/protocol.h"
#include "space/spec/spec.h"

// With `spec` null, it takes the stored one.
bool summarize_task(struct store *store, const struct spec *spec, const struct task_status *status,
                    bool as_json, struct error *err);
