// Verifies the checksums that one workload's candidates print.
#pragma once

#include "base/hash.h"
#include "base/map.h"
#include "schema/records/fingerprint.h"
#include "schema/records/outcome.h"

struct checksums {
    char *expected;   // Null until it is known.
    struct map wrong; // From each wrong value to a hash of the first launch that gave it.
};

// Adds an empty one to `all` if the workload is new, and may then drop the others.
struct checksums *checksums_of(struct map *all, const struct digest *workload);

// Makes the outcome wrong unless `got` is what is expected, in any letter case.
void checksums_judge(struct checksums *checksums, const char *name, const char *got,
                     const struct digest *launch, struct outcome *out);

// Summarises what the reference candidate gave on this worker.
struct fingerprint checksums_fingerprint(const struct checksums *checksums);
