#include "worker/command/commands.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/freeze.h"
#include "worker/command/checksums.h"
#include "worker/command/command.h"
#include "worker/measure/final.h"
#include "worker/measure/fingerprints.h"

static const double START_NS =
    5e6; // What starting a program may cost the first time, beyond later.

enum {
    SCORE_ROUNDS = 5 // Of a final, for a printed number that differs from run to run.
};

struct meeting {
    const struct order *order;
    const struct spawner *spawner;
    struct command_bundle shared;
    struct command_bundle *bundles; // One for each launch.
    struct outcome *outcomes;
    struct checksums *checksums;
    struct cores_claim claim;
    bool is_sound;
};

static bool open_bundle(const struct file_source *files, const struct launch *launch,
                        struct command_bundle *out, struct error *err)
{
    out->fd = files->open(files->context, &launch->artifact, err);
    return out->fd >= 0 && bundle_read(out->fd, &out->bundle, err);
}

static void close_bundle(struct command_bundle *bundle)
{
    if (bundle->fd > 0) {
        close(bundle->fd);
    }
    bundle_clear(&bundle->bundle);
}

// A program in which a process is stopped at every attempt does that itself.
static bool run_unfrozen(struct command_job job, struct outcome *out, char **checksum,
                         struct error *err)
{
    bool ok = false;
    bool was_frozen = true;
    job.was_frozen = &was_frozen;
    *checksum = NULL;
    for (int attempt = 1; !ok && was_frozen && attempt <= FREEZE_ATTEMPTS; attempt++) {
        was_frozen = false;
        job.may_stop = attempt == FREEZE_ATTEMPTS;
        free(*checksum);
        uint64_t start = clock_now_ns();
        ok = command_run(&job, out, checksum, err);
        spawner_kill_strays();
        out->wall_ms += ok ? (double)(clock_now_ns() - start) / 1e6 : 0;
    }
    return ok;
}

// The first checksum to be read is the reference candidate's, and becomes the expected one.
static bool run_once(struct meeting *meeting, const struct launch *launch,
                     const struct command_bundle *own, double cutoff_ns, struct outcome *out,
                     struct error *err)
{
    const struct bundle *bundle = &own->bundle;
    size_t threads = bundle->all_cores || bundle->board ? SIZE_MAX : launch->threads;
    const cpu_set_t cpus = cores_timing_cpus(meeting->spawner->cores, threads);
    const struct command_job job = {&meeting->shared,
                                    own,
                                    launch->threads,
                                    &cpus,
                                    (uint64_t)meeting->spawner->memory_limit,
                                    1e9 * meeting->order->workload.timeout_s,
                                    cutoff_ns,
                                    .is_sound = &meeting->is_sound};
    struct checksums *checksums = meeting->checksums;
    char *checksum;
    bool ok = run_unfrozen(job, out, &checksum, err);
    if (ok && checksum && out->status == OUTCOME_OK) {
        const struct digest id = launch_digest(launch);
        if (!checksums->expected) {
            checksums->expected = xstrdup(bundle->expected ? bundle->expected : checksum);
        }
        checksums_judge(checksums, bundle->checksum.name, checksum, &id, out);
    }
    if (!outcome_has_time(out->status)) {
        out->time_ns = 0;
        xstrset(&out->metrics, NULL);
    }
    free(checksum);
    return ok;
}

// Programs start unevenly, so every run gets the longer cut-off of a second attempt.
static bool hold_trial(struct meeting *meeting, size_t index, struct error *err)
{
    const struct order *order = meeting->order;
    const struct command_bundle *own = &meeting->bundles[index];
    struct outcome *out = &meeting->outcomes[index];
    struct race race = {.rules = {order->incumbent_ns, order->no_cutoff, order->promising, 0}};
    for (bool may_retry = order->promising;;) {
        double cutoff_ns = race.lap_count ? 0 : race_cutoff_ns(&race.rules, true);
        if (!run_once(meeting, &order->launches[index], own, cutoff_ns, out, err)) {
            return false;
        }
        if (out->status == OUTCOME_SLOW && may_retry) {
            may_retry = false;
        } else if (out->status != OUTCOME_OK || own->bundle.objective.name) {
            return true;
        } else if (race_add(&race, &(struct lap){1, out->time_ns, out->time_ns, START_NS}) !=
                   RACE_GOES_ON) {
            race_conclude(&race, out);
            return true;
        }
    }
}

// A printed number may be zero or negative, so it has no ratios to compare: its median stands. One
// that comes out the same twice is taken to be exact.
static bool end_score_round(struct final *final, double spent_ns)
{
    bool goes_on = false;
    for (size_t i = 0; i < final->count; i++) {
        struct finalist *finalist = &final->finalists[i];
        finalist->is_out |=
            finalist->sample_count == SCORE_ROUNDS ||
            (finalist->sample_count == 2 && finalist->samples_ns[0] == finalist->samples_ns[1]);
        goes_on |= !finalist->is_out;
    }
    return goes_on && final_has_time(final, spent_ns);
}

static void conclude_score(struct finalist *finalist, struct objective objective,
                           struct outcome *out)
{
    out->sample_count = finalist->sample_count;
    memcpy(out->samples, finalist->samples_ns, sizeof out->samples);
    double cost = quantile(finalist->samples_ns, finalist->sample_count, 0.5);
    metrics_set(&out->metrics, objective.name, objective_value(objective, cost));
}

static struct objective objective_of(const struct meeting *meeting)
{
    const struct bundle *bundle = &meeting->bundles[0].bundle;
    return (struct objective){bundle->objective.name, bundle->maximize};
}

static bool play_round(struct meeting *meeting, struct final *final, size_t round,
                       struct error *err)
{
    for (size_t place = 0; place < final->count; place++) {
        size_t index = final_whose_turn(final, round, place);
        struct finalist *finalist = &final->finalists[index];
        struct outcome *out = &meeting->outcomes[index];
        if (finalist->is_out) {
            continue;
        }
        if (!run_once(meeting, &meeting->order->launches[index], &meeting->bundles[index], 0, out,
                      err)) {
            return false;
        }
        finalist->is_out = out->status != OUTCOME_OK;
        finalist->samples_ns[finalist->sample_count++] = outcome_cost(out, objective_of(meeting));
    }
    return true;
}

static bool hold_final(struct meeting *meeting, struct error *err)
{
    size_t count = meeting->order->launch_count;
    struct final final = {xcalloc(count, sizeof(struct finalist)), count,
                          meeting->order->final_limit_ms};
    bool is_score = objective_of(meeting).name != NULL;
    uint64_t start = clock_now_ns();
    bool ok = true;
    for (size_t round = 0, goes_on = true; ok && goes_on; round++) {
        ok = play_round(meeting, &final, round, err);
        double spent_ns = (double)(clock_now_ns() - start);
        goes_on = ok && (is_score ? end_score_round(&final, spent_ns)
                                  : final_end_round(&final, spent_ns));
    }
    for (size_t i = 0; ok && i < count; i++) {
        if (meeting->outcomes[i].status == OUTCOME_OK && is_score) {
            conclude_score(&final.finalists[i], objective_of(meeting), &meeting->outcomes[i]);
        } else if (meeting->outcomes[i].status == OUTCOME_OK) {
            final_conclude(&final, i, &meeting->outcomes[i]);
        }
    }
    free(final.finalists);
    return ok;
}

static bool claim_device(struct meeting *meeting, struct error *err)
{
    const struct bundle *bundle = &meeting->bundles[0].bundle;
    const struct spawner *spawner = meeting->spawner;
    if (!bundle->board) {
        return spawner_claim(spawner, meeting->order->launches[0].threads,
                             bundle->all_cores || meeting->order->kind == ORDER_FINAL,
                             &meeting->claim, err);
    }
    char *name = xformat("board %s at %s", bundle->board, command_port());
    atomic_store(spawner->waiting, true);
    bool claimed = cores_claim_gpu(spawner->cores, name, &meeting->claim, err);
    atomic_store(spawner->waiting, false);
    free(name);
    return claimed;
}

static bool learn_checksum(struct meeting *meeting, const struct file_source *files,
                           struct error *err)
{
    const struct order *order = meeting->order;
    const struct launch *reference = &order->workload.reference;
    if (!order->workload.reference_is_candidate || meeting->checksums->expected ||
        digest_equal(&reference->artifact, &order->launches[0].artifact)) {
        return true;
    }
    struct command_bundle bundle = {0};
    struct outcome outcome = {0};
    bool ok = open_bundle(files, reference, &bundle, err) &&
              run_once(meeting, reference, &bundle, 0, &outcome, err) &&
              (outcome.status == OUTCOME_OK ||
               error_failed(err, "the configuration whose checksum is the reference failed: %s",
                            outcome.message));
    outcome_clear(&outcome);
    close_bundle(&bundle);
    return ok;
}

static bool hold(struct meeting *meeting, const struct file_source *files, struct error *err)
{
    const struct order *order = meeting->order;
    bool ok = open_bundle(files, &order->workload.setup, &meeting->shared, err);
    for (size_t i = 0; ok && i < order->launch_count; i++) {
        ok = open_bundle(files, &order->launches[i], &meeting->bundles[i], err);
    }
    if (!ok || !claim_device(meeting, err)) {
        return false;
    }
    ok = learn_checksum(meeting, files, err) &&
         (order->kind == ORDER_FINAL ? hold_final(meeting, err) : hold_trial(meeting, 0, err));
    cores_release(&meeting->claim);
    return ok;
}

enum report_kind commands_measure(const struct order *order, const struct spawner *spawner,
                                  const struct file_source *files, struct command_memory *memory,
                                  struct report *report, struct error *err)
{
    struct meeting meeting = {
        .order = order,
        .spawner = spawner,
        .bundles = xcalloc(order->launch_count, sizeof *meeting.bundles),
        .outcomes = report->outcomes,
        .checksums = checksums_of(&memory->checksums, &order->workload_id),
        .is_sound = digest_equal(&memory->sound, &order->workload_id),
    };
    bool ok = hold(&meeting, files, err);
    report->reference_candidate = fingerprint_of_checksums(meeting.checksums);
    memory->sound = meeting.is_sound ? order->workload_id : (struct digest){0};
    for (size_t i = 0; i < order->launch_count; i++) {
        close_bundle(&meeting.bundles[i]);
    }
    close_bundle(&meeting.shared);
    free(meeting.bundles);
    return ok ? REPORT_MEASURED : REPORT_FAULT;
}
