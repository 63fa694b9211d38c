// The words of T4, the autotuning community's results format, which we both read and write.
#pragma once

#include "results/formats/entry.h"

// T4 has no word for a trial that was stopped early. Ours is a timeout with this measurement, so
// that no other reader takes its bound for a time.
#define T4_LOWER_BOUND "time_lower_bound"

const char *t4_invalidity(enum outcome_status status, bool breaks_constraints);

// "milliseconds" and "ms".
const char *t4_unit_name(enum time_unit unit);
const char *t4_unit_symbol(enum time_unit unit);

// Takes either, in any letter case.
bool t4_unit_parse(const char *name, enum time_unit *unit);

// We read results that T4's schema would refuse. This is false for those.
bool t4_fits_schema(const struct entry *entry);
