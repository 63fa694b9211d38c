// The knobs that a plan leaves open, and their values in a configuration.
#pragma once

#include "loops/schedule/plan.h"

enum knob_kind {
    KNOB_FORM,
    KNOB_JAM,
    KNOB_INTERLEAVE,
    KNOB_PREFETCH,
    KNOB_ROWS,
    KNOB_VECTORS,
    KNOB_UNROLL,
    KNOB_PACK_ROWS,
    KNOB_TILE,
    KNOB_PARALLEL,
    KNOB_KINDS,
};

// The two knobs that every plan has.
#define KNOB_SCHEDULE "schedule"
#define KNOB_VECTOR_BYTES "vector_bytes"

// Null if the node has no such knob.
char *knob_name(const struct plan *plan, const struct model *model, const struct plan_node *node,
                enum knob_kind kind);

// Adds a spec's "knobs" and "constraints", and a "description" of them, to a JSON object.
void knobs_write(const struct plan *plan, struct text *out);

struct config {
    const struct plan *plan;
    const cJSON *values;
};

// The knob's value, or its first if the configuration lacks it. A form is a child's index.
int64_t config_value(const struct config *config, const struct model *model,
                     const struct plan_node *node, enum knob_kind kind);

// The listed value that is nearest to `wanted`.
int64_t knob_nearest(const struct plan_node *node, enum knob_kind kind, double wanted);
