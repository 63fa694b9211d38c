#include "worker/measure/measurement.h"

#include "base/clock.h"
#include "worker/gpu/gpu_session.h"
#include "worker/measure/dissent.h"
#include "worker/measure/evidence.h"
#include "worker/measure/final.h"

struct race_rules measurement_rules(const struct measurement *measurement)
{
    const struct order *order = measurement->order;
    if (order->kind != ORDER_TRIAL) {
        return (struct race_rules){0};
    }
    return (struct race_rules){order->incumbent_ns, order->no_cutoff, order->promising,
                               measurement->dataset->start_up_ns};
}

static struct turn_plan plan_for(const struct measurement *measurement, size_t index,
                                 enum turn_kind kind)
{
    return (struct turn_plan){
        .kind = kind,
        .runner = measurement->runner,
        .dataset = measurement->dataset,
        .launch = &measurement->order->launches[index],
        .artifact = measurement->artifacts[index],
        .rules = measurement_rules(measurement),
        .timeout_ns = 1e9 * measurement->order->workload.timeout_s,
        .peers = measurement->order->launch_count,
        .time_varies = measurement->dataset->time_varies,
    };
}

static void conclude_race(const struct measurement *measurement, const struct child *child,
                          struct outcome *out)
{
    race_conclude(&child->child_state->race, out);
    measurement->dataset->start_up_ns = race_start_up_ns(&child->child_state->race);
    measurement->dataset->time_varies |= child->child_state->time_varies;
}

static enum child_result race_here(const struct measurement *measurement, struct turn_plan *plan,
                                   struct outcome *out, struct error *err)
{
    enum child_result result = CHILD_FAULT;
    bool deserves_another = true;
    for (int attempt = 0; attempt < 2 && deserves_another; attempt++) {
        struct child child = {0};
        plan->cutoff_ns = race_cutoff_ns(&plan->rules, attempt > 0);
        out->time_ns = 0;
        outcome_set_message(out, NULL);
        result = child_run_alone(&child, measurement->spawner, plan, out, err);
        if (result == CHILD_RESTS) {
            conclude_race(measurement, &child, out);
        }
        deserves_another = result == CHILD_FAILED && out->status == OUTCOME_SLOW &&
                           (child.was_stalled || plan->rules.promising);
        plan->rules.promising = false; // The next attempt is its second run.
        child_clear(&child);
    }
    return result;
}

// No run is cut off, since that would cost the device's context.
static enum child_result race_on_gpu(const struct measurement *measurement,
                                     const struct turn_plan *plan, struct outcome *out,
                                     struct error *err)
{
    enum child_result result = gpu_session_run_alone(measurement->spawner, plan, out, err);
    if (result == CHILD_RESTS) {
        conclude_race(measurement, &measurement->spawner->gpu_session->child, out);
    }
    return result;
}

// Sets `is_excused` if the outputs that were just found wrong are within the rounding error that
// further evidence shows.
static bool seek_excuse(const struct measurement *measurement, size_t index, bool *is_excused,
                        struct error *err)
{
    const struct caller caller = {measurement->spawner, measurement->files};
    *is_excused = false;
    if (measurement->outcomes[index].status != OUTCOME_WRONG) {
        return true;
    }
    bool ok = evidence_excuse(measurement->dataset, &caller, &measurement->order->launches[index],
                              is_excused, err);
    gpu_session_end(measurement->spawner->gpu_session);
    return ok;
}

bool measurement_trial(const struct measurement *measurement, size_t index, struct error *err)
{
    struct outcome *out = &measurement->outcomes[index];
    enum child_result result = CHILD_FAULT;
    for (bool is_excused = true; is_excused;) {
        struct turn_plan plan = plan_for(measurement, index, TURN_RACE);
        out->status = OUTCOME_OK;
        outcome_set_message(out, NULL);
        result = measurement->spawner->gpu_session ? race_on_gpu(measurement, &plan, out, err)
                                                   : race_here(measurement, &plan, out, err);
        if (result == CHILD_FAULT || !seek_excuse(measurement, index, &is_excused, err)) {
            return false;
        }
    }
    if (result == CHILD_FAILED && out->status == OUTCOME_WRONG) {
        out->dissents = dissent_record(measurement->dataset, &measurement->order->launches[index]);
    }
    return true;
}

struct final_run {
    const struct measurement *measurement;
    struct final final;
    struct child *children;
    struct cores_claim claim;
    size_t round;
};

// Every finalist gets the CPUs that it would have had in a trial.
static enum child_result start_finalist(struct final_run *final_run, size_t index,
                                        struct error *err)
{
    const struct measurement *measurement = final_run->measurement;
    struct turn_plan plan = plan_for(measurement, index, TURN_SAMPLE);
    final_run->claim.cpus =
        cores_timing_cpus(measurement->spawner->cores, launch_threads(plan.launch));
    bool is_last = index + 1 == final_run->final.count;
    return child_start(&final_run->children[index], measurement->spawner, &plan, &final_run->claim,
                       is_last, &measurement->outcomes[index], err);
}

static enum child_result sample_here(struct final_run *final_run, size_t index, struct error *err)
{
    struct outcome *out = &final_run->measurement->outcomes[index];
    uint64_t start = clock_now_ns();
    enum child_result result = final_run->round == 0
                                   ? start_finalist(final_run, index, err)
                                   : child_resume(&final_run->children[index], out, err);
    out->wall_ms += (double)(clock_now_ns() - start) / 1e6;
    return result;
}

static bool take_turn(struct final_run *final_run, size_t index, struct error *err)
{
    const struct measurement *measurement = final_run->measurement;
    const struct gpu_session *gpu_session = measurement->spawner->gpu_session;
    const struct child *child = gpu_session ? &gpu_session->child : &final_run->children[index];
    struct finalist *finalist = &final_run->final.finalists[index];
    struct turn_plan plan = plan_for(measurement, index, TURN_SAMPLE);
    enum child_result result =
        gpu_session
            ? gpu_session_take_turn(measurement->spawner, &plan, &measurement->outcomes[index], err)
            : sample_here(final_run, index, err);
    if (result == CHILD_RESTS) {
        finalist->samples_ns[finalist->sample_count++] = child->child_state->lap.call_ns;
    } else {
        finalist->is_out = true;
    }
    return result != CHILD_FAULT;
}

static bool play_round(struct final_run *final_run, struct error *err)
{
    size_t count = final_run->final.count;
    for (size_t place = 0; place < count; place++) {
        size_t index = final_whose_turn(&final_run->final, final_run->round, place);
        if (!final_run->final.finalists[index].is_out && !take_turn(final_run, index, err)) {
            return false;
        }
    }
    final_run->round++;
    return true;
}

static bool play(struct final_run *final_run, struct error *err)
{
    struct outcome *outcomes = final_run->measurement->outcomes;
    uint64_t start = clock_now_ns();
    do {
        if (!play_round(final_run, err)) {
            return false;
        }
    } while (final_end_round(&final_run->final, (double)(clock_now_ns() - start)));
    for (size_t i = 0; i < final_run->final.count; i++) {
        if (outcomes[i].status == OUTCOME_OK) {
            final_conclude(&final_run->final, i, &outcomes[i]);
        }
    }
    return true;
}

static bool play_here(struct final_run *final_run, struct error *err)
{
    size_t count = final_run->final.count;
    if (!spawner_claim(final_run->measurement->spawner, 1, true, &final_run->claim, err)) {
        return false;
    }
    final_run->children = xcalloc(count, sizeof(struct child));
    bool ok = play(final_run, err);
    for (size_t i = 0; i < count; i++) {
        child_clear(&final_run->children[i]);
    }
    spawner_kill_strays();
    cores_release(&final_run->claim);
    free(final_run->children);
    return ok;
}

// All are built before the first is timed.
static bool play_on_gpu(struct final_run *final_run, struct error *err)
{
    const struct measurement *measurement = final_run->measurement;
    for (size_t i = 0; i < final_run->final.count; i++) {
        struct turn_plan plan = plan_for(measurement, i, TURN_LOAD);
        enum child_result result =
            gpu_session_load(measurement->spawner, &plan, &measurement->outcomes[i], err);
        if (result == CHILD_FAULT) {
            return false;
        }
        final_run->final.finalists[i].is_out = result == CHILD_FAILED;
    }
    struct gpu_session_claim claim;
    bool ok = gpu_session_claim(measurement->spawner, true, &claim, err) && play(final_run, err);
    gpu_session_release(&claim);
    return ok;
}

static bool hold_final(const struct measurement *measurement, struct error *err)
{
    size_t count = measurement->order->launch_count;
    struct final_run final_run = {measurement,
                                  .final = {xcalloc(count, sizeof(struct finalist)), count,
                                            measurement->order->final_limit_ms}};
    bool ok = measurement->spawner->gpu_session ? play_on_gpu(&final_run, err)
                                                : play_here(&final_run, err);
    free(final_run.final.finalists);
    return ok;
}

// A finalist may have passed its trial on evidence that only another worker had gathered.
bool measurement_final(const struct measurement *measurement, struct error *err)
{
    size_t count = measurement->order->launch_count;
    if (!hold_final(measurement, err)) {
        return false;
    }
    bool is_void = false;
    for (size_t i = 0; i < count; i++) {
        struct outcome again = {0};
        struct measurement alone = *measurement;
        struct order order = *measurement->order;
        order.launches = &order.launches[i];
        alone.order = &order;
        alone.artifacts = &measurement->artifacts[i];
        alone.outcomes = &again;
        enum evidence before = measurement->dataset->evidence;
        bool ok =
            measurement->outcomes[i].status != OUTCOME_WRONG || measurement_trial(&alone, 0, err);
        is_void |= again.status == OUTCOME_OK && measurement->dataset->evidence != before;
        outcome_clear(&again);
        if (!ok) {
            return false;
        }
    }
    for (size_t i = 0; is_void && i < count; i++) {
        outcome_clear(&measurement->outcomes[i]);
        measurement->outcomes[i] = (struct outcome){0};
    }
    return !is_void || hold_final(measurement, err);
}
