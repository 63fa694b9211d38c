// Compares an output of structs whose members differ, member by member.
#pragma once

#include "worker/measure/compare.h"

// As compare_output(). The index is of a byte.
struct mismatch compare_members(const struct comparison *comparison);

// As mismatch_describe(), for the first member that is wrong.
void compare_members_describe(const struct comparison *comparison, struct error *out);

// As comparison_error(), for the worst member.
double compare_members_error(const struct comparison *comparison);

// Turns the poison of the real members that are to be written into NaN, which no tolerance admits.
void compare_members_poison(const struct workload_arg *arg, const void *expected, void *start);
