// Trials from other shapes, devices and versions. Each source gets a model of its own, whose
// prediction becomes one more column for the task's model, which learns how far to trust it.
#pragma once

#include "search/model/encoding.h"
#include "search/model/trials.h"

struct history;

// Borrows the space and the encoding.
struct history *history_new(const struct space *space, struct encoding *encoding);
void history_free(struct history *history);

// Of a source's results for one configuration, the best counts.
void history_add(struct history *history, uint64_t source, const uint32_t *config,
                 struct result result);

// Catches up with what was added. True if any prediction changed.
bool history_update(struct history *history);

// These three are as of the last update. Without a source the width is 0.
size_t history_width(const struct history *history);
void history_columns(const struct history *history, size_t first_group, float faith,
                     struct column *out);
void history_write(struct history *history, const uint32_t *config, const float *encoded,
                   float *out);

// One of some source's `depth` best configurations, most often its best. It may be invalid here.
// There must be a source.
const uint32_t *history_draw(const struct history *history, struct rng *rng, size_t depth);
