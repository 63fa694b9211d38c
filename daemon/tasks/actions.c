// Hands each of the scheduler's actions to the code that carries it out.
#include "daemon/tasks/distrust.h"
#include "daemon/tasks/task_run.h"
#include "space/spec/secrets.h"

static void act_note(struct task_run *task, const struct action *action)
{
    log_warning(task->server->log, "job %lld: %s", (long long)task->job->status.id, action->text);
    job_note(task->job, "%s", action->text);
}

static void (*const actors[ACTION_KIND_COUNT])(struct task_run *, const struct action *) = {
    [ACTION_ASK] = act_ask,
    [ACTION_TELL] = act_tell,
    [ACTION_DISCARD] = act_discard,
    [ACTION_BUILD] = act_build,
    [ACTION_RELEASE] = act_release,
    [ACTION_REFERENCE_CANDIDATE] = act_reference_candidate,
    [ACTION_ORDER] = act_order,
    [ACTION_RECORD] = act_record,
    [ACTION_SETTLE] = act_settle,
    [ACTION_NOTE] = act_note,
    [ACTION_TASK_END] = act_end,
    [ACTION_AUDITED] = act_audited,
    [ACTION_SET_ASIDE] = act_distrust,
    [ACTION_DOUBT_FAILURES] = act_distrust,
};

// Its messages may quote what a job's programs printed, and go on to the store and to clients.
static void carry_out(struct task_run *task, const struct action *action)
{
    struct action masked = *action;
    masked.text = xstrdup(action->text);
    masked.outcome.message = xstrdup(action->outcome.message);
    spec_mask(task->source->spec, &masked.text);
    spec_mask(task->source->spec, &masked.outcome.message);
    outcome_set_message(&masked.outcome, masked.outcome.message); // It may have grown too long.
    actors[action->kind](task, &masked);
    free(masked.text);
    free(masked.outcome.message);
}

void server_notify(struct server *server, const struct event *event)
{
    scheduler_handle(server->scheduler, uv_now(&server->loop), event);
    for (const struct action *action; (action = scheduler_next_action(server->scheduler));) {
        carry_out(map_find(&server->tasks, &action->task, sizeof action->task)->pointer, action);
    }
    if (server->compilers) {
        compile_pool_lend(server->compilers,
                          !scheduler_device_wanted(server->scheduler, server->own_kind));
    }
}
