// Summarises what a reference candidate gave on this worker.
#pragma once

#include "schema/records/fingerprint.h"
#include "worker/measure/dataset.h"

// The dataset has its answers.
struct fingerprint fingerprint_of_dataset(const struct dataset *dataset);
