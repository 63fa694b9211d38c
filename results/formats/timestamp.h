// Dates as Kernel Tuner and T4 write them, "2023-12-22 09:54:05.502007+00:00", and in seconds since
// 1970.
#pragma once

#include "results/formats/slice.h"

// Also takes ISO 8601's T and Z, and takes a date without a zone as UTC. 0 if it is no date.
double timestamp_read(const struct slice *timestamp);

// Empty if the year would not have four digits.
struct short_text timestamp_text(double seconds);
