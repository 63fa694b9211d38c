// The key of an entry in Kernel Tuner's cache: Python's str() of each value, with commas between.
#pragma once

#include "results/formats/format.h"

// Adds a setting for each knob. False if the key does not spell one value for each.
bool cache_key_read(const struct header *header, struct entry *entry);
