// Makes a new dataset ready for candidates: runs the set-up and the reference, checks that the
// expected outputs can serve, and chooses tolerances.
#pragma once

#include "worker/measure/runner.h"

// What became of the launch that served as the reference.
struct reference_candidate {
    bool is_trial; // It is the very launch that the order tries, which one run may settle.
    bool failed;   // If so, the dataset is of no use, but is not to blame.
    struct call_result run;
};

// An input error means a bad workload. `reference` may be null.
bool expected_outputs_find(struct dataset *dataset, const struct runner *runner,
                           struct reference_candidate *reference, struct error *err);

// The same without the set-up, once the inputs have changed.
bool expected_outputs_renew(struct dataset *dataset, const struct runner *runner,
                            struct reference_candidate *reference, struct error *err);
