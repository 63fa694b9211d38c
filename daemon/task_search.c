// Runs a task's search off the event loop.
#include "daemon/task_run.h"
#include "search/strategy.h"

struct asking {
    uv_work_t work;
    struct task_run *task;
    struct lessons lessons;
    size_t wanted;
    struct proposals proposals;
    struct outlook outlook;
};

void lessons_clear(struct lessons *lessons)
{
    for (size_t i = 0; i < lessons->count; i++) {
        free(lessons->items[i].config);
    }
    free(lessons->items);
    *lessons = (struct lessons){0};
}

static void learn(const struct task_run *task, const struct lesson *lesson, uint32_t *config)
{
    const struct space *space = task->problem->space;
    if (lesson->kind == LESSON_HINT) {
        if (space_config_fit(space, lesson->config, config)) {
            search_hint(task->search, lesson->source, config, lesson->status, lesson->cost);
        }
    } else if (!space_config_parse(space, lesson->config, config)) {
        return;
    } else if (lesson->kind == LESSON_RESULT) {
        search_tell(task->search, config, lesson->status, lesson->cost);
        search_charge(task->search, config, lesson->expense);
    } else {
        search_discard(task->search, config);
    }
}

static void think(uv_work_t *work)
{
    struct asking *asking = work->data;
    const struct task_run *task = asking->task;
    struct proposals *proposals = &asking->proposals;
    uint32_t *config = space_config_new(task->problem->space);
    for (size_t i = 0; i < asking->lessons.count; i++) {
        learn(task, &asking->lessons.items[i], config);
    }
    enum ask answer = task->try_config ? ASK_EXHAUSTED : ASK_READY;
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
    free(config);
}

static void propose(uv_work_t *work, int status)
{
    (void)status;
    struct asking *asking = work->data;
    struct task_run *task = asking->task;
    server_notify(
        task->server,
        &(struct event){.kind = EVENT_PROPOSED, .id = task->id, .proposals = &asking->proposals});
    for (size_t i = 0; i < asking->proposals.count; i++) {
        free(asking->proposals.items[i].config);
    }
    free(asking->proposals.items);
    lessons_clear(&asking->lessons);
    free(asking);
    task_run_release(task);
}

void act_ask(struct task_run *task, const struct action *action)
{
    struct asking *asking = xcalloc(1, sizeof *asking);
    *asking = (struct asking){.task = task, .lessons = task->lessons, .wanted = action->count};
    asking->work.data = asking;
    task->lessons = (struct lessons){0};
    task_run_hold(task);
    uv_queue_work(&task->server->loop, &asking->work, think, propose);
}

void task_teach(struct task_run *task, struct lesson lesson)
{
    lesson.config = xstrdup(lesson.config);
    *ARRAY_PUSH(task->lessons.items, task->lessons.count) = lesson;
}

void act_tell(struct task_run *task, const struct action *action)
{
    struct lesson lesson = {
        .kind = LESSON_RESULT,
        .config = action->config,
        .status = action->outcome.status,
        .cost = action->outcome.time_ns,
        .source = task->store_id,
        .expense = {artifact_find(task, action->candidates[0])->build.took_ms,
                    action->outcome.wall_ms},
    };
    task_teach(task, lesson);
    siblings_teach(task, lesson);
}

void act_discard(struct task_run *task, const struct action *action)
{
    task_teach(task, (struct lesson){.kind = LESSON_DISCARD, .config = action->config});
}
