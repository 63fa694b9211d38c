// Tries the asked shape, and then its neighbours in turn.
#include "results/lookup/explain.h"

static bool borrow(struct harvest *harvest, const char *asked, struct error *err)
{
    struct answer *answer = harvest->answer;
    struct neighbours *tuned = lookup_shapes(harvest->lookup, err);
    struct neighbour_cursor cursor = {0};
    const char *next;
    while (tuned && (next = neighbours_next(tuned, &answer->shape, &cursor))) {
        if (strcmp(next, asked) != 0 && !harvest_shape(harvest, next, true, err)) {
            return false;
        }
        if (answer->pick_count > 0) {
            answer->from_shape = xstrdup(next);
            break;
        }
    }
    return tuned != NULL;
}

static bool gather(struct harvest *harvest, struct error *err)
{
    char *asked = shape_json(&harvest->answer->shape);
    bool ok = harvest_shape(harvest, asked, false, err);
    if (ok && harvest->answer->pick_count == 0 && harvest->reach == LOOKUP_NEAREST &&
        harvest->miss != MISS_DOUBTED) {
        ok = borrow(harvest, asked, err);
    }
    free(asked);
    return ok && (harvest->answer->pick_count > 0 || explain_miss(harvest, err));
}

bool lookup_find(struct lookup *lookup, const struct shape *shape, enum lookup_reach reach,
                 size_t top, struct answer *out, struct error *err)
{
    *out = (struct answer){
        .shape = shape_copy(shape),
        .kernel = lookup->kernel,
        .device = lookup->device,
        .version = lookup->version,
        .spec = lookup->spec,
    };
    if (lookup->spec && !(out->space = lookup_space(lookup->spec, lookup->knobs, shape,
                                                    lookup->description, err))) {
        return false;
    }
    struct harvest harvest = {.lookup = lookup, .reach = reach, .top = top, .answer = out};
    bool ok = gather(&harvest, err);
    map_clear(&harvest.failed, NULL);
    if (ok && !out->origin && strcmp(out->compiler, lookup->compiler) != 0) {
        out->new_compiler = lookup->compiler;
    }
    return ok;
}
