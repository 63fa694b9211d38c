#include "worker/measure/contest.h"

#include "base/clock.h"
#include "worker/gpu/gpu_session.h"
#include "worker/measure/dissent.h"
#include "worker/measure/evidence.h"
#include "worker/measure/final.h"

struct race_rules contest_rules(const struct contest *contest)
{
    const struct order *order = contest->order;
    if (order->kind != ORDER_TRIAL) {
        return (struct race_rules){0};
    }
    return (struct race_rules){order->rival_ns, order->no_cutoff, order->promising,
                               contest->dataset->start_up_ns};
}

static struct turn_plan plan_for(const struct contest *contest, size_t index, enum turn_kind kind)
{
    return (struct turn_plan){
        .kind = kind,
        .runner = contest->runner,
        .dataset = contest->dataset,
        .launch = &contest->order->launches[index],
        .artifact = contest->artifacts[index],
        .rules = contest_rules(contest),
        .timeout_ns = 1e9 * contest->order->workload.timeout_s,
        .peers = contest->order->launch_count,
        .time_varies = contest->dataset->time_varies,
    };
}

static void conclude_race(const struct contest *contest, const struct child *child,
                          struct outcome *out)
{
    race_conclude(&child->slate->race, out);
    contest->dataset->start_up_ns = race_start_up_ns(&child->slate->race);
    contest->dataset->time_varies |= child->slate->time_varies;
}

static enum child_result race_here(const struct contest *contest, struct turn_plan *plan,
                                   struct outcome *out, struct error *err)
{
    enum child_result result = CHILD_FAULT;
    bool deserves_another = true;
    for (int attempt = 0; attempt < 2 && deserves_another; attempt++) {
        struct child child = {0};
        plan->cutoff_ns = race_cutoff_ns(&plan->rules, attempt > 0);
        out->time_ns = 0;
        outcome_set_message(out, NULL);
        result = child_run_alone(&child, contest->nursery, plan, out, err);
        if (result == CHILD_RESTS) {
            conclude_race(contest, &child, out);
        }
        deserves_another = result == CHILD_FAILED && out->status == OUTCOME_SLOW &&
                           (child.was_stalled || plan->rules.promising);
        plan->rules.promising = false; // The next attempt is its second run.
        child_clear(&child);
    }
    return result;
}

// No run is cut off, since that would cost the device's context.
static enum child_result race_on_gpu(const struct contest *contest, const struct turn_plan *plan,
                                     struct outcome *out, struct error *err)
{
    enum child_result result = resident_run_alone(contest->nursery, plan, out, err);
    if (result == CHILD_RESTS) {
        conclude_race(contest, &contest->nursery->resident->child, out);
    }
    return result;
}

// Sets `is_excused` if the outputs that were just found wrong are within the rounding error that
// further evidence shows.
static bool seek_excuse(const struct contest *contest, size_t index, bool *is_excused,
                        struct error *err)
{
    const struct caller caller = {contest->nursery, contest->files};
    *is_excused = false;
    if (contest->outcomes[index].status != OUTCOME_WRONG) {
        return true;
    }
    bool ok = evidence_excuse(contest->dataset, &caller, &contest->order->launches[index],
                              is_excused, err);
    resident_dismiss(contest->nursery->resident);
    return ok;
}

bool contest_trial(const struct contest *contest, size_t index, struct error *err)
{
    struct outcome *out = &contest->outcomes[index];
    enum child_result result = CHILD_FAULT;
    for (bool is_excused = true; is_excused;) {
        struct turn_plan plan = plan_for(contest, index, TURN_RACE);
        out->status = OUTCOME_OK;
        outcome_set_message(out, NULL);
        result = contest->nursery->resident ? race_on_gpu(contest, &plan, out, err)
                                            : race_here(contest, &plan, out, err);
        if (result == CHILD_FAULT || !seek_excuse(contest, index, &is_excused, err)) {
            return false;
        }
    }
    if (result == CHILD_FAILED && out->status == OUTCOME_WRONG) {
        out->dissents = dissent_record(contest->dataset, &contest->order->launches[index]);
    }
    return true;
}

struct tournament {
    const struct contest *contest;
    struct final final;
    struct child *children;
    struct cores_claim claim;
    size_t round;
};

// Every finalist gets the CPUs that it would have had in a trial.
static enum child_result start_finalist(struct tournament *tournament, size_t index,
                                        struct error *err)
{
    const struct contest *contest = tournament->contest;
    struct turn_plan plan = plan_for(contest, index, TURN_SAMPLE);
    tournament->claim.cpus =
        cores_timing_cpus(contest->nursery->cores, launch_threads(plan.launch));
    bool is_last = index + 1 == tournament->final.count;
    return child_start(&tournament->children[index], contest->nursery, &plan, &tournament->claim,
                       is_last, &contest->outcomes[index], err);
}

static enum child_result sample_here(struct tournament *tournament, size_t index, struct error *err)
{
    struct outcome *out = &tournament->contest->outcomes[index];
    uint64_t start = clock_now_ns();
    enum child_result result = tournament->round == 0
                                   ? start_finalist(tournament, index, err)
                                   : child_resume(&tournament->children[index], out, err);
    out->wall_ms += (double)(clock_now_ns() - start) / 1e6;
    return result;
}

static bool take_turn(struct tournament *tournament, size_t index, struct error *err)
{
    const struct contest *contest = tournament->contest;
    const struct resident *resident = contest->nursery->resident;
    const struct child *child = resident ? &resident->child : &tournament->children[index];
    struct finalist *finalist = &tournament->final.finalists[index];
    struct turn_plan plan = plan_for(contest, index, TURN_SAMPLE);
    enum child_result result =
        resident ? resident_take_turn(contest->nursery, &plan, &contest->outcomes[index], err)
                 : sample_here(tournament, index, err);
    if (result == CHILD_RESTS) {
        finalist->samples_ns[finalist->sample_count++] = child->slate->lap.call_ns;
    } else {
        finalist->is_out = true;
    }
    return result != CHILD_FAULT;
}

static bool play_round(struct tournament *tournament, struct error *err)
{
    size_t count = tournament->final.count;
    for (size_t place = 0; place < count; place++) {
        size_t index = final_whose_turn(&tournament->final, tournament->round, place);
        if (!tournament->final.finalists[index].is_out && !take_turn(tournament, index, err)) {
            return false;
        }
    }
    tournament->round++;
    return true;
}

static bool play(struct tournament *tournament, struct error *err)
{
    struct outcome *outcomes = tournament->contest->outcomes;
    uint64_t start = clock_now_ns();
    do {
        if (!play_round(tournament, err)) {
            return false;
        }
    } while (final_end_round(&tournament->final, (double)(clock_now_ns() - start)));
    for (size_t i = 0; i < tournament->final.count; i++) {
        if (outcomes[i].status == OUTCOME_OK) {
            final_conclude(&tournament->final, i, &outcomes[i]);
        }
    }
    return true;
}

static bool play_here(struct tournament *tournament, struct error *err)
{
    size_t count = tournament->final.count;
    if (!nursery_claim(tournament->contest->nursery, 1, true, &tournament->claim, err)) {
        return false;
    }
    tournament->children = xcalloc(count, sizeof(struct child));
    bool ok = play(tournament, err);
    for (size_t i = 0; i < count; i++) {
        child_clear(&tournament->children[i]);
    }
    nursery_kill_strays();
    cores_release(&tournament->claim);
    free(tournament->children);
    return ok;
}

// All are built before the first is timed.
static bool play_on_gpu(struct tournament *tournament, struct error *err)
{
    const struct contest *contest = tournament->contest;
    for (size_t i = 0; i < tournament->final.count; i++) {
        struct turn_plan plan = plan_for(contest, i, TURN_LOAD);
        enum child_result result =
            resident_load(contest->nursery, &plan, &contest->outcomes[i], err);
        if (result == CHILD_FAULT) {
            return false;
        }
        tournament->final.finalists[i].is_out = result == CHILD_FAILED;
    }
    struct resident_claim claim;
    bool ok = resident_claim(contest->nursery, true, &claim, err) && play(tournament, err);
    resident_release(&claim);
    return ok;
}

static bool hold_final(const struct contest *contest, struct error *err)
{
    size_t count = contest->order->launch_count;
    struct tournament tournament = {contest, .final = {xcalloc(count, sizeof(struct finalist)),
                                                       count, contest->order->final_limit_ms}};
    bool ok =
        contest->nursery->resident ? play_on_gpu(&tournament, err) : play_here(&tournament, err);
    free(tournament.final.finalists);
    return ok;
}

// A finalist may have passed its trial on evidence that only another worker had gathered.
bool contest_final(const struct contest *contest, struct error *err)
{
    size_t count = contest->order->launch_count;
    if (!hold_final(contest, err)) {
        return false;
    }
    bool is_void = false;
    for (size_t i = 0; i < count; i++) {
        struct outcome again = {0};
        struct contest alone = *contest;
        struct order order = *contest->order;
        order.launches = &order.launches[i];
        alone.order = &order;
        alone.artifacts = &contest->artifacts[i];
        alone.outcomes = &again;
        enum evidence before = contest->dataset->evidence;
        bool ok = contest->outcomes[i].status != OUTCOME_WRONG || contest_trial(&alone, 0, err);
        is_void |= again.status == OUTCOME_OK && contest->dataset->evidence != before;
        outcome_clear(&again);
        if (!ok) {
            return false;
        }
    }
    for (size_t i = 0; is_void && i < count; i++) {
        outcome_clear(&contest->outcomes[i]);
        contest->outcomes[i] = (struct outcome){0};
    }
    return !is_void || hold_final(contest, err);
}
