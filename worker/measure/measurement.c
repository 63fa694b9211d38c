#include "worker/measure/measurement.h"

#include <math.h>
#include <unistd.h>

#include "base/clock.h"
#include "worker/measure/dissent.h"
#include "worker/measure/evidence.h"

struct race_rules measurement_rules(const struct measurement *measurement)
{
    const struct order *order = measurement->order;
    if (order->kind != ORDER_TRIAL) {
        return (struct race_rules){0};
    }
    return (struct race_rules){
        .incumbent_ns = order->incumbent_ns,
        .in_full = order->no_cutoff,
        .promising = order->promising,
        .start_up_ns = measurement->dataset ? measurement->dataset->start_up_ns : 0,
        .keeps_losers = order->keeps_losers,
        .discounts_load = order->discounts_load,
        .warm_up_ns = measurement->runner->ops->warm_up_ns,
    };
}

struct turn_plan measurement_plan(const struct measurement *measurement, size_t index,
                                  enum turn_kind kind)
{
    return (struct turn_plan){
        .kind = kind,
        .dataset = measurement->dataset,
        .launch = &measurement->order->launches[index],
        .artifact = measurement->artifacts[index],
        .rules = measurement_rules(measurement),
        .timeout_ns = 1e9 * measurement->order->workload.timeout_s,
        .peers = measurement->order->launch_count,
    };
}

static void note_race(struct dataset *dataset, const struct turn_plan *plan,
                      const struct turn_result *turn)
{
    dataset->start_up_ns = race_start_up_ns(&turn->race);
    dataset->time_varies |= turn->time_varies;
    if (plan->rules.incumbent_ns <= 0 && dataset->first_launch_ns == 0) {
        dataset->first_launch = launch_digest(plan->launch);
        dataset->first_launch_ns = race_quickest_ns(&turn->race);
    }
}

// A candidate that is cut off gets a second attempt if it was stalled, or is promising.
static enum child_result run_race(const struct measurement *measurement, size_t index,
                                  struct outcome *out, struct error *err)
{
    const struct runner *runner = measurement->runner;
    struct turn_plan plan = measurement_plan(measurement, index, TURN_RACE);
    struct turn_result turn = {0};
    enum child_result result = CHILD_FAULT;
    bool deserves_another = true;
    for (int attempt = 0; attempt < 2 && deserves_another; attempt++) {
        plan.cutoff_ns = race_cutoff_ns(&plan.rules, attempt > 0 || runner->ops->starts_unevenly);
        out->status = OUTCOME_OK;
        out->time_ns = 0;
        outcome_set_message(out, NULL);
        result = runner->ops->run(runner, &plan, out, &turn, err);
        deserves_another = result == CHILD_FAILED && out->status == OUTCOME_SLOW &&
                           (turn.was_stalled || plan.rules.promising);
        plan.rules.promising = false; // The next attempt is its second run.
    }
    if (result == CHILD_RESTS && turn.race.verdict != RACE_GOES_ON) { // A score is not raced.
        race_conclude(&turn.race, out);
    }
    if (result == CHILD_RESTS && measurement->dataset) {
        note_race(measurement->dataset, &plan, &turn);
    }
    return result;
}

// Races it again if further evidence shows that its wrong outputs are within rounding error.
static bool run_trial(const struct measurement *measurement, size_t index, struct outcome *out,
                      struct error *err)
{
    const struct launch *launch = &measurement->order->launches[index];
    struct dataset *dataset = measurement->dataset;
    for (bool is_excused = true; is_excused;) {
        if (run_race(measurement, index, out, err) == CHILD_FAULT) {
            return false;
        }
        if (out->status != OUTCOME_WRONG || !dataset) {
            return true;
        }
        if (!evidence_excuse(dataset, measurement->runner, launch, &is_excused, err)) {
            return false;
        }
    }
    out->dissents = dissent_record(dataset, launch);
    return true;
}

static bool run_round(const struct measurement *measurement, struct final *final, size_t round,
                      struct error *err)
{
    for (size_t place = 0; place < final->count; place++) {
        size_t index = final_whose_turn(final, round, place);
        struct finalist *finalist = &final->finalists[index];
        finalist->is_out |= measurement->report->outcomes[index].status != OUTCOME_OK;
        if (finalist->is_out) {
            continue;
        }
        enum child_result result = measurement->runner->ops->sample(
            measurement, index, &finalist->samples[finalist->sample_count], err);
        if (result == CHILD_FAULT) {
            return false;
        }
        finalist->is_out = result == CHILD_FAILED;
        finalist->sample_count += !finalist->is_out;
    }
    return true;
}

static bool run_rounds(const struct measurement *measurement, struct final *final,
                       struct error *err)
{
    struct outcome *outcomes = measurement->report->outcomes;
    uint64_t start = clock_now_ns();
    size_t round = 0;
    do {
        if (!run_round(measurement, final, round++, err)) {
            return false;
        }
    } while (final_end_round(final, (double)(clock_now_ns() - start)));
    for (size_t i = 0; i < final->count; i++) {
        if (outcomes[i].status == OUTCOME_OK) {
            final_conclude(final, i, &outcomes[i]);
        }
    }
    return true;
}

static bool hold_final(const struct measurement *measurement, struct error *err)
{
    const struct runner_ops *ops = measurement->runner->ops;
    size_t count = measurement->order->launch_count;
    struct final final = {xcalloc(count, sizeof(struct finalist)), count,
                          .limit_ms = measurement->order->final_limit_ms};
    bool ok = ops->begin_final(measurement, &final, err);
    if (ok) {
        ok = run_rounds(measurement, &final, err);
        ops->end_final(measurement);
    }
    free(final.finalists);
    return ok;
}

// A finalist may have passed its trial on evidence that only another worker had gathered.
static bool run_final(const struct measurement *measurement, struct error *err)
{
    size_t count = measurement->order->launch_count;
    struct outcome *outcomes = measurement->report->outcomes;
    const struct dataset *dataset = measurement->dataset;
    bool ok = hold_final(measurement, err);
    bool is_void = false;
    for (size_t i = 0; ok && dataset && i < count; i++) {
        struct outcome again = {0};
        enum evidence before = dataset->evidence;
        ok = outcomes[i].status != OUTCOME_WRONG || run_trial(measurement, i, &again, err);
        is_void |= again.status == OUTCOME_OK && dataset->evidence != before;
        outcome_clear(&again);
    }
    for (size_t i = 0; is_void && i < count; i++) {
        outcome_clear(&outcomes[i]);
        outcomes[i] = (struct outcome){0};
    }
    return ok && (!is_void || hold_final(measurement, err));
}

// A kernel that is ranked by another metric than time has one sample of its cost.
static void complete_metrics(const struct order *order, const struct launch *launch,
                             struct outcome *out)
{
    if (!outcome_has_time(out->status)) {
        return;
    }
    if (launch->code_size > 0) {
        metrics_set(&out->metrics, METRIC_CODE_SIZE, (double)launch->code_size);
    }
    if (!order->objective.name) {
        return;
    }
    out->samples[0] = outcome_cost(out, order->objective);
    out->sample_count = !isnan(out->samples[0]);
    if (out->sample_count == 0) {
        char *reported = metrics_text(out->metrics, NULL);
        char *message = xformat("it has no %s, which is the objective. Its metrics are: %s",
                                order->objective.name, *reported ? reported : "none");
        outcome_set_message(out, message);
        out->status = OUTCOME_WRONG;
        free(message);
        free(reported);
    }
}

bool measurement_run(struct measurement *measurement, struct error *err)
{
    const struct order *order = measurement->order;
    const struct file_source *files = measurement->runner->files;
    int *artifacts = measurement->artifacts = xcalloc(order->launch_count, sizeof *artifacts);
    size_t opened = 0;
    bool ok = true;
    while (ok && opened < order->launch_count) {
        artifacts[opened] = files->open(files->context, &order->launches[opened].artifact, err);
        ok = artifacts[opened] >= 0;
        opened += ok;
    }
    if (order->kind == ORDER_FINAL) {
        ok = ok && run_final(measurement, err);
    }
    for (size_t i = 0; order->kind != ORDER_FINAL && ok && i < order->launch_count; i++) {
        ok = run_trial(measurement, i, &measurement->report->outcomes[i], err);
    }
    for (size_t i = 0; ok && measurement->dataset && i < order->launch_count; i++) {
        complete_metrics(order, &order->launches[i], &measurement->report->outcomes[i]);
    }
    while (opened > 0) {
        close(artifacts[--opened]);
    }
    free(artifacts);
    return ok;
}
