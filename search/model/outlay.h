// Learns which configurations take long to build, as unrolled ones may by a hundred times, so that
// a trial can be valued by what it may gain in a second.
#pragma once

#include "search/model/encoding.h"
#include "search/search.h"

struct outlay;

// Borrows the encoding.
struct outlay *outlay_new(struct encoding *encoding);
void outlay_free(struct outlay *outlay);

void outlay_add(struct outlay *outlay, const uint32_t *config, struct expense expense);

// Call this between any addition and outlay_excess().
void outlay_update(struct outlay *outlay);

// The logarithm of how many ordinary trials this one is expected to cost: 0 unless its build is
// likely to be a long one. `point` starts with the encoding's columns.
float outlay_excess(struct outlay *outlay, const float *point);
