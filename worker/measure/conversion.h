// Carries a buffer between the type that a dataset keeps it in and the one that a candidate takes.
#pragma once

#include "schema/records/workload.h"

// Writes the elements of `kept` into `out`, as `type`.
void conversion_send(const struct workload_arg *arg, const void *kept, enum element_type type,
                     void *out);

// Copies back the elements of `got` that are not as they were sent. So a poison stays what it was.
void conversion_receive(const struct workload_arg *arg, void *kept, enum element_type type,
                        const void *got);
