// The choice between the devices that have results for a kernel, which store_devices() lists. One
// with an origin has only imported results.
#pragma once

#include "results/lookup/lookup.h"

// Where we last measured the kernel, or null.
const struct task_record *tuned_devices_newest(const struct task_records *devices);

// The device that the subject means. The error lists the devices that there are.
const struct task_record *tuned_devices_choose(const struct task_records *devices,
                                               const struct lookup_subject *subject,
                                               struct error *err);
