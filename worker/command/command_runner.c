// Runs candidates that are programs, which need no buffers and no fork of ours.
#include <unistd.h>

#include "base/clock.h"
#include "base/freeze.h"
#include "worker/command/checksums.h"
#include "worker/command/command.h"
#include "worker/measure/measurement.h"

static const double START_NS = 5e6; // What a program's first start may cost, beyond later ones.

struct command_state {
    struct map all_checksums;     // By workload.
    struct digest sound_workload; // Whose last run went well, so that no reset is owed.

    // Of the order that has begun.
    const struct order *order;
    struct command_bundle shared;
    struct checksums *checksums;
    struct cores_claim claim;
    bool is_sound;
    struct bundle first; // Of a final's launches.
};

static bool open_bundle(const struct file_source *files, const struct launch *launch,
                        struct command_bundle *out, struct error *err)
{
    *out = (struct command_bundle){.fd = files->open(files->context, &launch->artifact, err)};
    return out->fd >= 0 && bundle_read(out->fd, &out->bundle, err);
}

static void close_bundle(struct command_bundle *bundle)
{
    close(bundle->fd);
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
static enum child_result run_once(const struct runner *runner, const struct launch *launch,
                                  const struct command_bundle *own, double cutoff_ns,
                                  struct outcome *out, struct error *err)
{
    struct command_state *state = runner->state;
    const struct bundle *bundle = &own->bundle;
    size_t threads = bundle->all_cores || bundle->board ? SIZE_MAX : launch->threads;
    const cpu_set_t cpus = cores_timing_cpus(runner->spawner->cores, threads);
    const struct command_job job = {&state->shared,
                                    own,
                                    launch->threads,
                                    &cpus,
                                    (uint64_t)runner->spawner->memory_limit,
                                    1e9 * state->order->workload.timeout_s,
                                    cutoff_ns,
                                    .is_sound = &state->is_sound};
    struct checksums *checksums = state->checksums;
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
    return !ok ? CHILD_FAULT : out->status == OUTCOME_OK ? CHILD_RESTS : CHILD_FAILED;
}

static bool learn_checksum(const struct runner *runner, struct error *err)
{
    const struct command_state *state = runner->state;
    const struct order *order = state->order;
    const struct launch *reference = &order->workload.reference;
    if (!order->workload.reference_is_candidate || state->checksums->expected ||
        digest_equal(&reference->artifact, &order->launches[0].artifact)) {
        return true;
    }
    struct command_bundle bundle;
    struct outcome outcome = {0};
    bool ok = open_bundle(runner->files, reference, &bundle, err) &&
              run_once(runner, reference, &bundle, 0, &outcome, err) != CHILD_FAULT &&
              (outcome.status == OUTCOME_OK ||
               error_failed(err, "the configuration whose checksum is the reference failed: %s",
                            outcome.message));
    outcome_clear(&outcome);
    close_bundle(&bundle);
    return ok;
}

// Claims the board or the cores, and runs the reference if its checksum is not known yet.
static bool claim(const struct runner *runner, const struct bundle *bundle, struct error *err)
{
    struct command_state *state = runner->state;
    const struct order *order = state->order;
    char *board = bundle->board ? xformat("board %s at %s", bundle->board, command_port()) : NULL;
    bool everything = bundle->all_cores || order->kind == ORDER_FINAL;
    bool claimed = board ? spawner_claim_device(runner->spawner, board, &state->claim, err)
                         : spawner_claim(runner->spawner, order->launches[0].threads, everything,
                                         &state->claim, err);
    free(board);
    if (claimed && !learn_checksum(runner, err)) {
        cores_release(&state->claim);
        return false;
    }
    return claimed;
}

static enum child_result run(const struct runner *runner, const struct turn_plan *plan,
                             struct outcome *out, struct turn_result *turn, struct error *err)
{
    struct command_state *state = runner->state;
    struct command_bundle own = {.fd = plan->artifact};
    struct race *race = &turn->race;
    *race = (struct race){.rules = plan->rules};
    enum child_result result = CHILD_FAULT;
    if (bundle_read(own.fd, &own.bundle, err) && claim(runner, &own.bundle, err)) {
        do {
            double cutoff_ns = race->lap_count ? 0 : plan->cutoff_ns;
            result = run_once(runner, plan->launch, &own, cutoff_ns, out, err);
            turn->lap = (struct lap){1, out->time_ns, out->time_ns, START_NS};
        } while (result == CHILD_RESTS && !own.bundle.objective.name &&
                 race_add(race, &turn->lap) == RACE_GOES_ON);
        cores_release(&state->claim);
    }
    bundle_clear(&own.bundle);
    return result;
}

static struct objective objective_of(const struct bundle *bundle)
{
    return (struct objective){bundle->objective.name, bundle->maximize};
}

static bool begin_final(const struct measurement *measurement, struct final *final,
                        struct error *err)
{
    struct command_state *state = measurement->runner->state;
    bundle_clear(&state->first);
    bool ok = bundle_read(measurement->artifacts[0], &state->first, err);
    final->objective = objective_of(&state->first);
    return ok && claim(measurement->runner, &state->first, err);
}

static enum child_result sample(const struct measurement *measurement, size_t index, double *cost,
                                struct error *err)
{
    const struct launch *launch = &measurement->order->launches[index];
    struct outcome *out = &measurement->report->outcomes[index];
    struct command_bundle own = {.fd = measurement->artifacts[index]};
    enum child_result result = bundle_read(own.fd, &own.bundle, err)
                                   ? run_once(measurement->runner, launch, &own, 0, out, err)
                                   : CHILD_FAULT;
    *cost = outcome_cost(out, objective_of(&own.bundle));
    bundle_clear(&own.bundle);
    return result;
}

static void end_final(const struct measurement *measurement)
{
    struct command_state *state = measurement->runner->state;
    cores_release(&state->claim);
}

static bool begin_order(struct measurement *measurement, struct error *err)
{
    struct command_state *state = measurement->runner->state;
    const struct order *order = state->order = measurement->order;
    state->checksums = checksums_of(&state->all_checksums, &order->workload_id);
    state->is_sound = digest_equal(&state->sound_workload, &order->workload_id);
    bool ok = open_bundle(measurement->runner->files, &order->workload.setup, &state->shared, err);
    err->kind = ok ? err->kind : ERROR_FAILED;
    return ok;
}

static void end_order(struct measurement *measurement)
{
    struct command_state *state = measurement->runner->state;
    measurement->report->reference_candidate = checksums_fingerprint(state->checksums);
    state->sound_workload = state->is_sound ? state->order->workload_id : (struct digest){0};
    close_bundle(&state->shared);
}

const struct runner_ops command_runner = {
    .state_size = sizeof(struct command_state),
    .starts_unevenly = true,
    .begin_order = begin_order,
    .end_order = end_order,
    .run = run,
    .begin_final = begin_final,
    .sample = sample,
    .end_final = end_final,
};
