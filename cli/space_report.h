// What `tune space` prints for people.
#pragma once

#include <stdio.h>

#include "space/walk.h"

// Counts the space, and shows its knobs, its sizes and what each constraint removes.
void space_report_print(FILE *out, const char *title, const struct space *space,
                        struct walker *walker);
