// Reads the tasks twice: in outline, for their winners, and then with their trials and spaces.
#include "results/report/kernel_report.h"

#include "results/report/naming.h"

struct pass {
    struct kernel_report *kernel_report;
    struct store *store;
    const struct kernel_report_request *request;
    size_t next; // The task that the second pass is waiting for.
    bool stopped;
};

// A visitor can stop the walk only by failing.
static bool stop(struct pass *pass)
{
    pass->stopped = true;
    return false;
}

static bool walk(struct pass *pass,
                 bool (*visit)(void *context, const struct stored_task *stored_task,
                               struct error *err),
                 struct error *err)
{
    pass->stopped = false;
    return stored_tasks_each(pass->store, &pass->request->subject, visit, pass, err) ||
           pass->stopped;
}

static bool outline_task(void *context, const struct stored_task *stored_task, struct error *err)
{
    (void)err;
    struct pass *pass = context;
    struct kernel_report *kernel_report = pass->kernel_report;
    const struct task_record *task = stored_task->task;
    if (!stored_task_passes(stored_task, &pass->request->filter)) {
        struct stored_task_filter lenient = pass->request->filter;
        lenient.with_history = true;
        kernel_report->stale += stored_task_passes(stored_task, &lenient);
        return true;
    }
    if (kernel_report->task_count == KERNEL_REPORT_MOST_TASKS) {
        kernel_report->is_cut = true;
        return stop(pass);
    }
    *ARRAY_PUSH(kernel_report->tasks, kernel_report->task_count) = (struct kernel_report_task){
        .id = task->id,
        .shape = xstrdup(task->shape),
        .device = xstrdup(task->device),
        .compiler = xstrdup(task->compiler),
        .origin = xstrdup(task->origin),
        .objective = objective_copy(task->objective),
        .flops = task->flops,
        .standing = stored_task->standing,
        .trials = stored_task->counts.trials,
        .winner = xstrdup(stored_task->best_config),
        .best = stored_task->best_cost,
        .audited = stored_task->audited,
        .assumptions = xstrdup(stored_task->assumptions),
        .command = naming_command(task, pass->request),
    };
    return true;
}

// Returns the index of the task in focus.
static size_t choose_full(struct kernel_report *kernel_report,
                          const struct kernel_report_request *request)
{
    size_t focus = 0;
    for (size_t i = 0; i < kernel_report->task_count; i++) {
        focus = kernel_report->tasks[i].id == request->focus ? i : focus;
    }
    for (size_t i = 0; i < kernel_report->task_count; i++) {
        kernel_report->tasks[i].in_full =
            i == focus || kernel_report->task_count <= request->most_full;
    }
    return focus;
}

// Many logs keep only each task's best result, in which no other's winner will be found.
static bool is_comparable(const struct kernel_report_task *task)
{
    return task->winner && task->trials > 1;
}

// The newest, with a place kept for the one in focus.
static void choose_compared(struct kernel_report *kernel_report, size_t focus)
{
    for (size_t i = 0; i < kernel_report->task_count; i++) {
        bool keeps_place = i < focus && is_comparable(&kernel_report->tasks[focus]);
        if (is_comparable(&kernel_report->tasks[i]) &&
            kernel_report->compared_count + keeps_place < KERNEL_REPORT_MOST_COMPARED) {
            kernel_report->compared[kernel_report->compared_count++] = i;
        }
    }
    kernel_report->compared_count =
        kernel_report->compared_count > 1 ? kernel_report->compared_count : 0;
}

static bool study_task(void *context, const struct stored_task *stored_task, struct error *err)
{
    struct pass *pass = context;
    struct kernel_report *kernel_report = pass->kernel_report;
    struct kernel_report_task *task = &kernel_report->tasks[pass->next];
    if (task->id != stored_task->task->id) {
        return true;
    }
    size_t to = 0;
    while (to < kernel_report->compared_count && kernel_report->compared[to] != pass->next) {
        to++;
    }
    bool is_compared = to < kernel_report->compared_count;
    if ((task->in_full || is_compared) &&
        !(task->study = study_read(pass->store, stored_task, err))) {
        return false;
    }
    for (size_t from = 0; is_compared && from < kernel_report->compared_count; from++) {
        const char *winner = kernel_report->tasks[kernel_report->compared[from]].winner;
        kernel_report->transfers[from][to] = transfer_find(winner, task->study, stored_task->space);
    }
    return ++pass->next < kernel_report->task_count || stop(pass);
}

static bool read_tasks(struct pass *pass, struct error *err)
{
    if (!walk(pass, outline_task, err)) {
        return false;
    }
    choose_compared(pass->kernel_report, choose_full(pass->kernel_report, pass->request));
    return pass->kernel_report->task_count == 0 || walk(pass, study_task, err);
}

bool kernel_report_read(struct kernel_report *out, struct store *store,
                        const struct kernel_report_request *request, struct error *err)
{
    *out = (struct kernel_report){.kernel = xstrdup(request->subject.kernel)};
    struct pass pass = {out, store, request, 0, false};
    if (!store_begin(store, err) || !store_end(store, read_tasks(&pass, err), err)) {
        return false;
    }
    naming_label_tasks(out);
    for (size_t i = 0; i < out->task_count; i++) {
        if (out->tasks[i].in_full) {
            study_analyse(out->tasks[i].study, request->top);
        }
    }
    return true;
}

void kernel_report_clear(struct kernel_report *kernel_report)
{
    for (size_t i = 0; i < kernel_report->task_count; i++) {
        struct kernel_report_task *task = &kernel_report->tasks[i];
        char *strings[] = {task->shape,    task->label,   task->device,
                           task->compiler, task->origin,  task->objective.name,
                           task->winner,   task->command, task->assumptions};
        for (size_t j = 0; j < COUNT_OF(strings); j++) {
            free(strings[j]);
        }
        study_free(task->study);
    }
    free(kernel_report->tasks);
    free(kernel_report->kernel);
    *kernel_report = (struct kernel_report){0};
}
