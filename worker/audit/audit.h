// A winner may assume no more than the default configuration does, unless the spec says so. The
// audit calls a contender in each way that a program may, and fails it if it fails in a way that
// the default survives. The default is tried only once the contender has failed.
#pragma once

#include "schema/records/order.h"
#include "worker/measure/runner.h"

// `tuned` is the order's dataset. Fills the report's findings and its one outcome.
enum report_kind audit_run(const struct order *order, const struct runner *runner,
                           struct dataset *tuned, struct report *report, struct error *err);
