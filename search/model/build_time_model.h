// Learns which configurations take long to build, as unrolled ones may by a hundred times, so that
// a trial can be valued by what it may gain in a second.
#pragma once

#include "search/model/encoding.h"
#include "search/search.h"

struct build_times;

// Borrows the encoding.
struct build_time_model *build_time_model_new(struct encoding *encoding);
void build_time_model_free(struct build_time_model *build_times);

void build_time_model_add(struct build_time_model *build_times, const uint32_t *config,
                          struct expense expense);

// Call this between any addition and build_time_model_excess().
void build_time_model_update(struct build_time_model *build_times);

// The logarithm of how many ordinary trials this one is expected to cost: 0 unless its build is
// likely to be a long one. `point` starts with the encoding's columns.
float build_time_model_excess(struct build_time_model *build_times, const float *point);
