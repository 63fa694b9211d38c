// Knobs for a function that has none: the installed compilers, and flags that keep its results.
#pragma once

#include "base/json.h"

// Adds them to a drafted spec's document.
void compiler_sweep_add(cJSON *document);
