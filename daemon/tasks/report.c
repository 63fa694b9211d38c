// What a task tells its observer.
#include <stdarg.h>
#include <stdio.h>

#include "daemon/tasks/task_run.h"
#include "space/spec/secrets.h"

struct task_status *task_run_status(const struct task_run *task)
{
    return task->settings->observer->status(task->settings->context, task->index);
}

void task_report(const struct task_run *task, enum task_change change)
{
    task->settings->observer->changed(task->settings->context, change);
}

bool task_note(const struct task_run *task, const char *format, ...)
{
    char note[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(note, sizeof note, format, args);
    va_end(args);
    return task->settings->observer->note(task->settings->context, note);
}

char *task_mask(const struct task_run *task, const char *text)
{
    char *masked = xstrdup(text);
    spec_mask(task->source->spec, &masked);
    return masked;
}

char *task_config_words(const struct task_run *task, const char *json)
{
    const struct space *space = task->problem->space;
    uint32_t *config = space_config_new(space);
    space_config_parse(space, json, config);
    char *line = space_config_line(space, config);
    free(config);
    return line;
}

void task_show_best(struct task_run *task, const char *config, double cost)
{
    struct task_status *status = task_run_status(task);
    if (!config || !status->best_config || status->best_cost != cost) {
        free(status->best_config);
        status->best_config = config ? task_config_words(task, config) : NULL;
        status->best_cost = cost;
    }
}
