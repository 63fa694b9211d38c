// Trials from other shapes, devices and versions. Each source gets a model of its own, whose
// prediction becomes one more column for the task's model, which learns how far to trust it.
#pragma once

#include "search/model/encoding.h"
#include "search/model/trials.h"

struct history;

// Borrows the space and the encoding.
struct history *history_new(const struct space *space, struct encoding *encoding);
void history_free(struct history *history);

// `id` names the source. Of its results for one configuration, the best counts.
void history_add(struct history *history, uint64_t id, const uint32_t *config,
                 struct search_result result);

// Catches up with what was added. True if any prediction changed.
bool history_update(struct history *history);

// The rest are as of the last update. There is a column for each source, and a last one for their
// consensus; without a source there are none.
size_t history_width(const struct history *history);

// With a `trust` of 1, the consensus is expected to hold here. With less, the data decide, and
// with 0 the columns count for nothing.
void history_columns(const struct history *history, size_t first_group, float trust,
                     struct column *out);

// `encoded` is the configuration's encoding. A value above 0 is above that source's median.
void history_write(struct history *history, const uint32_t *config, const float *encoded,
                   float *out);

// The source with the most trials. Null if there is none.
const struct trials *history_largest(const struct history *history);

// One of some source's `depth` best configurations, most often its best. It may be invalid here.
// There must be a source.
const uint32_t *history_draw(const struct history *history, struct rng *rng, size_t depth);
