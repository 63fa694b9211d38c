// Runs a task's search off the event loop.
#include "daemon/tasks/task_run.h"

struct asking {
    struct task_run *task;
    struct observations observations;
    size_t wanted;
    bool is_late;
    double tolerance;
    struct proposals proposals;
    struct outlook outlook;
};

void observations_clear(struct observations *observations)
{
    for (size_t i = 0; i < observations->count; i++) {
        free(observations->items[i].config);
    }
    free(observations->items);
    *observations = (struct observations){0};
}

static void learn(const struct task_run *task, const struct observation *observation,
                  uint32_t *config)
{
    const struct space *space = task->problem->space;
    if (observation->kind == OBSERVATION_HINT) {
        if (space_config_fit(space, observation->config, config)) {
            search_hint(task->search, observation->source, config, observation->status,
                        observation->cost);
        }
    } else if (!space_config_parse(space, observation->config, config)) {
        return;
    } else if (observation->kind == OBSERVATION_RESULT) {
        search_tell_result(
            task->search, config,
            (struct search_result){observation->status, observation->cost, observation->excess});
        search_charge(task->search, config, observation->expense);
    } else {
        search_discard(task->search, config);
    }
}

static bool ask(void *context, struct error *err)
{
    (void)err;
    struct asking *asking = context;
    const struct task_run *task = asking->task;
    struct proposals *proposals = &asking->proposals;
    uint32_t *config = space_config_new(task->problem->space);
    for (size_t i = 0; i < asking->observations.count; i++) {
        learn(task, &asking->observations.items[i], config);
    }
    search_set_tolerance(task->search, asking->tolerance);
    if (asking->is_late) {
        search_wind_down(task->search);
    }
    enum ask answer = task_searches(task) ? ASK_READY : ASK_EXHAUSTED;
    while (answer == ASK_READY && proposals->count < asking->wanted) {
        bool promising = false;
        answer = search_ask(task->search, config, &promising);
        if (answer == ASK_READY) {
            *ARRAY_PUSH(proposals->items, proposals->count) =
                (struct proposed){space_config_json(task->problem->space, config), promising};
        }
    }
    asking->outlook = search_outlook(task->search);
    proposals->exhausted = answer == ASK_EXHAUSTED;
    proposals->converged = asking->outlook.converged ? asking->outlook.reason : NULL;
    proposals->likely_gain = asking->outlook.likely_gain;
    if (asking->outlook.pruned) {
        proposals->pruned = space_config_json(task->problem->space, asking->outlook.pruned);
        proposals->pruned_cost = asking->outlook.pruned_cost;
    }
    free(config);
    return true;
}

static void propose(void *context, const struct error *err)
{
    (void)err;
    struct asking *asking = context;
    struct task_run *task = asking->task;
    services_notify(
        task->services,
        &(struct event){.kind = EVENT_PROPOSED, .id = task->id, .proposals = &asking->proposals});
    for (size_t i = 0; i < asking->proposals.count; i++) {
        free(asking->proposals.items[i].config);
    }
    free(asking->proposals.items);
    free(asking->proposals.pruned);
    observations_clear(&asking->observations);
    free(asking);
    task_run_release(task);
}

void act_ask(struct task_run *task, const struct action *action)
{
    struct asking *asking = xcalloc(1, sizeof *asking);
    *asking = (struct asking){.task = task,
                              .observations = task->observations,
                              .wanted = action->wanted,
                              .is_late = action->is_late,
                              .tolerance = action->tolerance};
    task->observations = (struct observations){0};
    task->holders++;
    services_run(task->services, ask, propose, asking);
}

void task_teach(struct task_run *task, struct observation observation)
{
    observation.config = xstrdup(observation.config);
    *ARRAY_PUSH(task->observations.items, task->observations.count) = observation;
}

void act_tell(struct task_run *task, const struct tell_action *tell)
{
    struct observation observation = {
        .kind = OBSERVATION_RESULT,
        .config = (char *)tell->candidate.config,
        .status = tell->status,
        .cost = tell->cost,
        .excess = tell->excess,
        .source = task->store_id,
        .expense = task_expense(task, artifact_find(task, tell->candidate.id)->build.took_ms,
                                tell->wall_ms),
    };
    task_teach(task, observation);
    siblings_teach(task, observation);
}

void act_discard(struct task_run *task, const char *config)
{
    task_teach(task, (struct observation){.kind = OBSERVATION_DISCARD, .config = (char *)config});
}
