#include "worker/measure/contest.h"

#include "base/clock.h"
#include "worker/measure/dissent.h"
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
    };
}

bool contest_trial(const struct contest *contest, size_t index, struct error *err)
{
    struct turn_plan plan = plan_for(contest, index, TURN_RACE);
    struct outcome *out = &contest->outcomes[index];
    enum child_result result = CHILD_FAULT;
    bool deserves_another = true;
    for (int attempt = 0; attempt < 2 && deserves_another; attempt++) {
        struct child child = {0};
        plan.cutoff_ns = race_cutoff_ns(&plan.rules, attempt > 0);
        out->time_ns = 0;
        outcome_set_message(out, NULL);
        result = child_run_alone(&child, contest->nursery, &plan, out, err);
        if (result == CHILD_RESTS) {
            race_conclude(&child.slate->race, out);
            contest->dataset->start_up_ns = race_start_up_ns(&child.slate->race);
        }
        deserves_another = result == CHILD_FAILED && out->status == OUTCOME_SLOW &&
                           (child.was_stalled || plan.rules.promising);
        child_clear(&child);
    }
    if (result == CHILD_FAILED && out->status == OUTCOME_WRONG) {
        out->dissents = dissent_record(contest->dataset, plan.launch);
    }
    return result != CHILD_FAULT;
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
    tournament->claim.cpus = cores_timing_cpus(contest->nursery->cores, plan.launch->threads);
    bool is_last = index + 1 == tournament->final.count;
    return child_start(&tournament->children[index], contest->nursery, &plan, &tournament->claim,
                       is_last, &contest->outcomes[index], err);
}

static bool take_turn(struct tournament *tournament, size_t index, struct error *err)
{
    struct child *child = &tournament->children[index];
    struct finalist *finalist = &tournament->final.finalists[index];
    struct outcome *out = &tournament->contest->outcomes[index];
    uint64_t start = clock_now_ns();
    enum child_result result = tournament->round == 0 ? start_finalist(tournament, index, err)
                                                      : child_resume(child, out, err);
    out->wall_ms += (double)(clock_now_ns() - start) / 1e6;
    if (result == CHILD_RESTS) {
        finalist->samples_ns[finalist->sample_count++] = child->slate->lap.call_ns;
    } else {
        finalist->is_out = true;
    }
    return result != CHILD_FAULT;
}

// Every other round goes backwards, so that a steady drift favours nobody.
static bool play_round(struct tournament *tournament, struct error *err)
{
    size_t count = tournament->final.count;
    for (size_t place = 0; place < count; place++) {
        size_t index = tournament->round % 2 ? count - 1 - place : place;
        if (!tournament->final.finalists[index].is_out && !take_turn(tournament, index, err)) {
            return false;
        }
    }
    tournament->round++;
    return true;
}

bool contest_final(const struct contest *contest, struct error *err)
{
    size_t count = contest->order->launch_count;
    struct tournament tournament = {.contest = contest};
    if (!nursery_claim(contest->nursery, 1, true, &tournament.claim, err)) {
        return false;
    }
    tournament.final = (struct final){xcalloc(count, sizeof(struct finalist)), count};
    tournament.children = xcalloc(count, sizeof(struct child));
    uint64_t start = clock_now_ns();
    bool ok;
    do {
        ok = play_round(&tournament, err);
    } while (ok && final_end_round(&tournament.final, (double)(clock_now_ns() - start)));
    for (size_t i = 0; i < count; i++) {
        if (ok && contest->outcomes[i].status == OUTCOME_OK) {
            final_conclude(&tournament.final, i, &contest->outcomes[i]);
        }
        child_clear(&tournament.children[i]);
    }
    nursery_kill_strays();
    cores_release(&tournament.claim);
    free(tournament.children);
    free(tournament.final.finalists);
    return ok;
}
