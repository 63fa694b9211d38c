// Keeps the operator's secrets from the programs that we start.
#pragma once

#include "base/text.h"

// Removes the variables whose names suggest a secret, apart from those in `spared`. Call it before
// any thread starts.
void environment_wipe_secrets(const struct strings *spared);
