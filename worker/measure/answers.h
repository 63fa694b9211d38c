// Makes a new dataset ready for candidates: runs the set-up and the reference, checks that the
// expected outputs can serve, chooses tolerances, and seals what must not change.
#pragma once

#include "worker/measure/child.h"

// A trial of the very launch that stands in for the reference, which one run may settle.
struct stand_in {
    struct lap lap;         // Of its run as the reference. No calls if it had none.
    bool failed;            // If so, the dataset is of no use, but is not to blame.
    struct outcome outcome; // Its failure, and in any case its `wall_ms`.
};

// An input error means a bad workload. `stand_in` is null unless the order is such a trial.
bool answers_find(struct dataset *dataset, const struct nursery *nursery,
                  const struct file_source *files, struct stand_in *stand_in, struct error *err);
