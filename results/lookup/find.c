// Tries the asked shape, and then its neighbours in turn.
#include "results/lookup/explain.h"
#include "space/spec/compilers.h"

static bool borrow(struct picker *picker, const char *asked, struct error *err)
{
    struct answer *answer = picker->answer;
    struct neighbours *tuned = lookup_shapes(picker->lookup, err);
    struct nearest_shape cursor = {0};
    const char *next;
    while (tuned && (next = neighbours_next(tuned, &answer->shape, &cursor))) {
        if (strcmp(next, asked) != 0 && !picker_shape(picker, next, true, err)) {
            return false;
        }
        if (answer->pick_count > 0) {
            answer->from_shape = xstrdup(next);
            break;
        }
    }
    return tuned != NULL;
}

bool answer_is_shared(const struct answer *answer)
{
    return answer->spec && spec_shares_winner_with(answer->spec, &answer->shape);
}

const struct shape *answer_task_shape(const struct answer *answer)
{
    return answer_is_shared(answer) ? &answer->spec->shapes[0].shape : &answer->shape;
}

char *answer_shape_text(const struct answer *answer)
{
    return answer->is_for_all_shapes ? xformat("all %zu shapes", answer->spec->shape_count)
                                     : shape_text(&answer->shape);
}

static bool gather(struct picker *picker, struct error *err)
{
    char *asked = shape_json(answer_task_shape(picker->answer));
    bool ok = picker_shape(picker, asked, false, err);
    if (ok && picker->answer->pick_count == 0 && picker->reach == LOOKUP_NEAREST &&
        picker->miss < MISS_PAST_LIMITS) {
        ok = borrow(picker, asked, err);
    }
    free(asked);
    return ok && (picker->answer->pick_count > 0 || explain_miss(picker, err));
}

void answer_name_compiler(struct answer *answer)
{
    const uint32_t *config = answer->picks[0].choices;
    free(answer->compiler);
    free(answer->new_compiler);
    answer->compiler =
        compilers_version_of(answer->task_compiler, answer->spec, answer->space, config);
    answer->new_compiler =
        compilers_version_of(answer->compiler_in_force, answer->spec, answer->space, config);
    if (answer->origin || strcmp(answer->compiler, answer->new_compiler) == 0) {
        xstrset(&answer->new_compiler, NULL);
    }
}

bool lookup_find(struct lookup *lookup, const struct shape *shape, enum lookup_reach reach,
                 size_t top, struct answer *out, struct error *err)
{
    return lookup_find_within(lookup, shape, reach, NULL, top, out, err);
}

bool lookup_find_within(struct lookup *lookup, const struct shape *shape, enum lookup_reach reach,
                        const struct strings *limits, size_t top, struct answer *out,
                        struct error *err)
{
    *out = (struct answer){
        .shape = shape_copy(shape),
        .has_own_limits = limits && limits->count > 0,
        .kernel = lookup->kernel,
        .device = lookup->device,
        .version = lookup->version,
        .compiler_in_force = lookup->compiler,
        .spec = lookup->spec,
    };
    if (lookup->spec && !(out->space = lookup_space(lookup->spec, lookup->knobs, shape,
                                                    lookup->description, err))) {
        return false;
    }
    struct picker picker = {.lookup = lookup, .reach = reach, .top = top, .answer = out};
    bool ok = limits_replace(spec_limits(lookup->spec, shape), limits, &picker.limits, err) &&
              gather(&picker, err);
    strings_clear(&picker.limits);
    outcome_clear(&picker.nearest_miss);
    map_clear(&picker.failed, NULL);
    if (ok) {
        answer_name_compiler(out);
    }
    return ok;
}
