// Notices wrong candidates that agree with each other, which suggests a wrong reference.
#pragma once

#include "worker/measure/dataset.h"

// True if the live outputs, which this launch got wrong, agree with those of another recent wrong
// launch. Leaving the same part unwritten is no agreement. Remembers them, if memory allows.
bool dissent_record(struct dataset *dataset, const struct launch *launch);
