// Reduced problems. Where one run of the original takes seconds, the search and the audit use
// smaller values of the run-time sizes, on which the same code runs.
#pragma once

#include "space/spec/spec.h"

struct reduction {
    struct shape shape; // It has no variables if the problem stays as it is.
    double ratio;       // Of the real problem's work to this one's, roughly.
};

// Only a derived schedule is reduced, since only its work is known before it runs. Equal arguments
// give equal results, so that a run resumes. Clear the result's shape.
struct reduction reduction_choose(const struct spec *spec, const struct spec_manifest *manifest,
                                  const struct shape *shape);

// The spec's "timeout" or, if it has none, one that leaves a large problem's original enough time.
double reduction_timeout_s(const struct spec *spec, const struct shape *shape);
