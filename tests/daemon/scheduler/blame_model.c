// Faulty workers and flaky configurations, and what the store does about a faulty worker.
#include "tests/daemon/scheduler/world.h"

static void show_defect(enum defect_kind kind, const struct sim_order *order, struct outcome *out)
{
    if (kind == DEFECT_CRASH) {
        out->status = OUTCOME_CRASH;
    } else if (kind == DEFECT_HANG && order->incumbent_ns > 0) {
        *out = (struct outcome){OUTCOME_SLOW, 2 * order->incumbent_ns, .wall_ms = out->wall_ms};
    } else if (kind == DEFECT_HANG) {
        out->status = OUTCOME_TIMEOUT;
    } else if (kind == DEFECT_WRONG || order->kind == ORDER_AUDIT) {
        out->status = OUTCOME_WRONG;
    }
}

void blame_model_spoil(struct world *world, size_t worker, const struct sim_order *order,
                       struct report *report)
{
    const struct defect *defect = &world->workers[worker].defect;
    for (size_t i = 0; i < order->count; i++) {
        double flakiness = world->tasks[order->task].natures[order->configs[i]].flakiness;
        if (flakiness > 0 && world_chance(world, flakiness)) {
            report->outcomes[i].status = OUTCOME_WRONG;
        }
    }
    if (defect->rate <= 0 || world->now < defect->from_ms || !world_chance(world, defect->rate)) {
        return;
    }
    if (defect->kind == DEFECT_BAD_WORKLOAD) {
        *report = (struct report){.kind = REPORT_BAD_WORKLOAD};
    } else if (order->count > 0) {
        show_defect(defect->kind, order, &report->outcomes[rng_below(&world->rng, order->count)]);
    }
}

// A faulty worker's failure is recorded only while it is alone, and so unconfirmed.
bool blame_model_excuses(const struct world *world, const struct action *action)
{
    const struct record_action *record = &action->record;
    const struct nature *nature =
        &world->tasks[action->task].natures[strtoul(record->candidate.config, NULL, 10)];
    size_t worker = worker_model_index(record->worker);
    bool may_be_faulty = false;
    for (size_t i = 0; i < world->worker_count; i++) {
        may_be_faulty |= world->workers[i].defect.rate > 0 && (worker == i || !record->worker);
    }
    bool is_unsound = nature->status != OUTCOME_OK || nature->kills_worker;
    return !outcome_has_time(record->outcome.status) &&
           (nature->flakiness > 0 || (may_be_faulty && (!record->confirmed || is_unsound)));
}

void blame_model_distrust(struct world *world, const struct action *action)
{
    size_t worker = worker_model_index(action->distrust.worker);
    struct sim_task *task = &world->tasks[action->task];
    bool is_set_aside = !action->distrust.failures_only;
    world_expect(world, world->workers[worker].defect.rate > 0 || !is_set_aside);
    world->workers[worker].was_set_aside |= is_set_aside;
    for (size_t i = 0; i < task->size; i++) {
        const struct stored_trial *trial = &task->written[i];
        if (!trial->present || trial->worker != worker ||
            (!is_set_aside && outcome_has_time(trial->status))) {
            continue;
        }
        for (size_t j = 0; j < task->size; j++) {
            task->written[j].suspect |= task->natures[j].code == task->natures[i].code;
        }
    }
}
