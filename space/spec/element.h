// The spellings of element types, and the numbers that each type can hold.
#pragma once

#include "schema/records/workload.h"

// Takes our names and those of C, stdint.h, OpenCL and numpy. The error offers the near match.
bool element_parse(const char *name, enum element_type *out, struct error *err);

// Fails, giving the type's range, if `number` lies outside it.
bool element_check(enum element_type type, double number, struct error *err);
