#include "worker/audit/sweep.h"

#include <math.h>

#include "schema/records/elements.h"

// The first inputs that are right and not the tuned ones serve the ways that need two sets.
static void note_pass(struct value_sweep *sweep, const struct round *round, size_t chosen)
{
    struct audit *audit = sweep->audit;
    const struct dataset *dataset = sweep->subject->dataset;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct workload_arg *arg = dataset->args[i].spec;
        struct span span =
            round_changes(dataset, i, chosen) ? round_span(round, arg) : (struct span){0};
        reach_note(&sweep->reaches[i], arg, span, true);
    }
    bool can_tell = outputs_can_tell(dataset, audit->tuned);
    sweep->can_fail |= can_tell && round->background == BACKGROUND_SPAN && !round->key;
    audit->can_fail |= can_tell || sweep->can_fail;
    audit_test_check(audit, sweep->subject);
    if (!sweep->has_passed && sweep->tuned) {
        audit_state(audit, sweep->subject, sweep->tuned);
        audit_threads(audit, sweep->subject, sweep->tuned);
    }
    sweep->has_passed = true;
}

// False if the default does not survive it.
static bool try_args(struct value_sweep *sweep, const struct round *round, size_t chosen)
{
    if (sweep->audit->is_over) {
        return true;
    }
    round_draw(round, sweep->subject->dataset, chosen, ++sweep->seed);
    enum judgement judgement = audit_judge(sweep->audit, sweep->subject, false);
    if (judgement == JUDGED_RIGHT) {
        note_pass(sweep, round, chosen);
    } else if (judgement == JUDGED_WRONG) {
        char *way = round_way(round, sweep->subject->dataset, chosen);
        char *remedy = round_remedy(sweep->subject->dataset, chosen);
        audit_reject(sweep->audit, way, remedy, &sweep->audit->why);
        free(remedy);
        free(way);
    }
    return judgement == JUDGED_RIGHT || judgement == JUDGED_WRONG;
}

size_t count_random_inputs(const struct dataset *dataset)
{
    size_t count = 0;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        count += dataset->args[i].is_random;
    }
    return count;
}

void sweep_each_arg(struct value_sweep *sweep, const struct round *round, bool has_failed)
{
    const struct dataset *dataset = sweep->subject->dataset;
    bool is_alone = count_random_inputs(dataset) == 1;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        if (arg->is_random && (round->outlier || !arg->spec->has_range) &&
            (is_alone ? has_failed : !try_args(sweep, round, i))) {
            reach_note(&sweep->reaches[i], arg->spec, round_span(round, arg->spec), false);
        }
    }
}

void sweep_round(struct value_sweep *sweep, const struct round *round)
{
    if (!try_args(sweep, round, ALL_ARGS)) {
        sweep->has_failed = true;
        sweep_each_arg(sweep, round, true);
    }
}

// With no reference run: true unless it crashes, overflows or gives an output that is not finite.
static bool looks_sound(const struct value_sweep *sweep, const struct launch *launch)
{
    const struct audit_subject *subject = sweep->subject;
    struct audit *audit = sweep->audit;
    bool is_sound = audit_call(audit, subject, launch, NULL);
    for (size_t i = 0; is_sound && i < subject->dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &subject->dataset->args[i];
        bool is_checked = arg_is_output(arg->spec) && element_infos[arg->spec->type].is_real &&
                          !arg->spec->partial && !audit->tuned->has_infinities;
        for (size_t at = 0; is_checked && is_sound && at < arg->spec->count; at++) {
            is_sound = isfinite(element_load(arg->spec->type, arg->live.data, at));
        }
    }
    return is_sound && !(audit->run.float_flags & ~audit->tuned->float_flags);
}

// The round before the screened one has milder reals, but wider integers.
static bool default_failed_on_milder(const struct value_sweep *sweep)
{
    const struct dataset *dataset = sweep->subject->dataset;
    bool failed = sweep->has_failed;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        failed &= !arg->is_random || arg->spec->has_range || element_infos[arg->spec->type].is_real;
    }
    return failed;
}

// The default or the reference, whichever is quicker. Null if there is no default.
static const struct launch *quickest_standard(const struct value_sweep *sweep)
{
    const struct audit_subject *subject = sweep->subject;
    const struct launch *reference = &subject->dataset->workload.reference;
    bool is_quicker = subject->baseline && digest_is_set(&reference->artifact) &&
                      !audit_prefers_default(sweep->audit, subject);
    return is_quicker ? reference : subject->baseline;
}

void sweep_screen(struct value_sweep *sweep, const struct round *round)
{
    const struct launch *standard = quickest_standard(sweep);
    bool can_tell = !default_failed_on_milder(sweep);
    if (can_tell) {
        round_draw(round, sweep->subject->dataset, ALL_ARGS, ++sweep->seed);
        if (looks_sound(sweep, sweep->subject->contender)) {
            return;
        }
    }
    if (can_tell && (!standard || looks_sound(sweep, standard))) {
        sweep_round(sweep, round);
    } else if (sweep->tuned) {
        audit_assume(sweep->audit, "its inputs must not all be very large, since the default "
                                   "then fails or overflows");
    }
}
