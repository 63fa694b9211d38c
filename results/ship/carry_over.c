// Keeps a winner through an edit, once it has passed on the new sources.
#include "results/ship/handover.h"

enum {
    MOST_TRIED = 3 // A source that fails all of these most likely fails everywhere.
};

static char *describe_place(const struct answer *answer)
{
    char *shape = answer_is_shared(answer) ? xstrdup("") : shape_text(&answer->shape);
    char *place = xformat("%s%s%s", answer->kernel, *shape ? " at " : "", shape);
    free(shape);
    return place;
}

// Leaves the first pick audited, or removes it.
static bool try_first_pick(struct handover *handover, struct answer *answer, struct error *err)
{
    struct pick *pick = &answer->picks[0];
    const struct audit_result *result =
        handover_try(handover, answer, pick, (struct audit_request){0}, err);
    char *fault = result ? handover_fault(handover, answer, result) : NULL;
    if (fault) {
        char *place = describe_place(answer);
        char *words = space_config_line(answer->space, pick->choices);
        query_note(&handover->query,
                   xformat("%s has changed since it was tuned, and %s is not kept: %s", place,
                           words, fault));
        free(words);
        free(fault);
        free(place);
        answer_remove_pick(answer, 0);
    } else if (result) {
        pick->audited = true;
        xstrset(&pick->assumptions, result->findings.assumptions);
    }
    return result != NULL;
}

// The compiler in force has now verified it.
static void keep_first_pick(struct query *query, size_t shape, struct answer *answer)
{
    while (answer->pick_count > 1) {
        answer_remove_pick(answer, 1);
    }
    if (answer->new_compiler) {
        xstrset(&answer->compiler, answer->new_compiler);
        answer->new_compiler = NULL;
    }
    char *place = describe_place(answer);
    char *words = space_config_line(answer->space, answer->picks[0].choices);
    char *command = query_tuning_command(query, &query->shapes[shape].shape);
    query_note(query,
               xformat("%s has changed since it was tuned; keeping %s, which is verified%s on "
                       "the new source, but may no longer be the best\nTo tune it again: %s",
                       place, words, spec_backend(answer->spec)->audit_checks ? " and audited" : "",
                       command));
    free(command);
    free(words);
    free(place);
}

bool handover_carry_over(struct handover *handover, size_t shape, struct answer *out,
                         struct error *err)
{
    if (err->kind != ERROR_NO_ANSWER) {
        return false;
    }
    struct error fault;
    struct answer earlier;
    bool ok = query_find_earlier(&handover->query, shape, MOST_TRIED, &earlier, &fault);
    bool is_here = ok && handover_can_try(handover, &earlier);
    if (ok && !is_here) {
        query_note(&handover->query,
                   xformat("%s has changed since it was tuned, and its last winner "
                           "cannot be verified here, without %s",
                           earlier.kernel, earlier.device));
    }
    while (is_here && ok && earlier.pick_count > 0 && !earlier.picks[0].audited) {
        ok = try_first_pick(handover, &earlier, &fault);
    }
    if (!ok && fault.kind != ERROR_NO_ANSWER) {
        *err = fault;
    }
    if (!ok || !is_here || earlier.pick_count == 0) {
        answer_clear(&earlier);
        return false;
    }
    keep_first_pick(&handover->query, shape, &earlier);
    answer_clear(out);
    *out = earlier;
    return true;
}
