// A knob that orders loops. Its parts are their names, outermost first.
#include "space/knobs/paths.h"

enum {
    MAX_FREE_LOOPS = 12
}; // 13! does not fit in a choice.

// The state has a bit for each loop that has been placed.
static size_t branch_order(const struct knob *knob, uint32_t part, int64_t state,
                           struct path_step *out)
{
    (void)part;
    size_t count = 0;
    for (uint32_t loop = knob->part_count; loop-- > 0;) {
        if (!(state >> loop & 1)) {
            out[count++] = (struct path_step){knob->labels.items[loop], state | 1 << loop};
        }
    }
    return count;
}

static bool read_candidates(struct knob *knob, const struct json *source, const struct scope *scope,
                            struct error *err)
{
    struct value list;
    if (!knob_read_candidates(knob, source, scope, &list, err)) {
        return false;
    }
    for (uint32_t i = 0; i < list.length; i++) {
        for (uint32_t loop = 0; loop < knob->part_count; loop++) {
            if (value_find(list.items[i], knob->labels.items[loop]) == knob->part_count) {
                return json_error(source, err, "candidate %u does not name each loop once", i);
            }
        }
    }
    return knob_list(knob, list, source, err);
}

static bool read_reorder(struct knob *knob, const struct json *source, const struct scope *scope,
                         struct error *err)
{
    struct json loops = json_member(source, "reorder");
    struct json candidates = json_member(source, "candidates");
    if (!knob_read_labels(knob, &loops, scope, err)) {
        return false;
    }
    knob->feature_kind = FEATURE_POSITION;
    knob->feature_count = knob->part_count = knob->labels.length;
    if (candidates.item) {
        return read_candidates(knob, &candidates, scope, err);
    }
    if (knob->part_count > MAX_FREE_LOOPS) {
        return json_error(&loops, err, "over the limit of %d loops: list \"candidates\" for more",
                          MAX_FREE_LOOPS);
    }
    return knob_spell(knob, branch_order, 0, source, err);
}

// Swaps two loops, which half the time are adjacent.
static uint32_t move_order(const struct knob *knob, struct rng *rng, uint32_t choice)
{
    struct value parts[KNOB_MAX_PARTS];
    knob_parts(knob, choice, parts);
    uint32_t outer = rng_below(rng, knob->part_count - 1);
    uint32_t reach = rng_next(rng) & 1 ? 1 : knob->part_count - 1 - outer;
    uint32_t inner = outer + 1 + rng_below(rng, reach);
    struct value loop = parts[outer];
    parts[outer] = parts[inner];
    parts[inner] = loop;
    return knob_find(knob, value_list(parts, knob->part_count));
}

// Where each loop stands.
static void order_features(const struct knob *knob, uint32_t choice, double *out)
{
    struct value parts[KNOB_MAX_PARTS];
    knob_parts(knob, choice, parts);
    for (uint32_t place = 0; place < knob->part_count; place++) {
        out[value_find(knob->labels, parts[place])] = place;
    }
}

const struct knob_ops knob_reorder = {
    .name = "reorder",
    .keys = (const char *const[]){"reorder", "candidates", "when", NULL},
    .read = read_reorder,
    .move = move_order,
    .features = order_features,
};
