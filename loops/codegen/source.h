// Writes the user's file, with the loops of each region scheduled as a configuration says.
#pragma once

#include "loops/schedule/knobs.h"

// False if the configuration is no schedule.
bool source_write(const struct config *config, struct text *out);
