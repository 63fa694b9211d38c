// Reads the tasks twice: in outline, for their winners, and then with their trials and spaces.
#include "results/report/kernel_report.h"

#include "results/report/naming.h"

struct pass {
    struct kernel_report *report;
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
                 bool (*visit)(void *context, const struct stored_task *stored, struct error *err),
                 struct error *err)
{
    pass->stopped = false;
    return stored_tasks_each(pass->store, &pass->request->subject, visit, pass, err) ||
           pass->stopped;
}

static bool outline_task(void *context, const struct stored_task *stored, struct error *err)
{
    (void)err;
    struct pass *pass = context;
    struct kernel_report *report = pass->report;
    const struct task_record *task = stored->task;
    if (!stored_task_passes(stored, &pass->request->filter)) {
        struct stored_task_filter lenient = pass->request->filter;
        lenient.with_history = true;
        report->stale += stored_task_passes(stored, &lenient);
        return true;
    }
    if (report->task_count == KERNEL_REPORT_MOST_TASKS) {
        report->is_cut = true;
        return stop(pass);
    }
    *ARRAY_PUSH(report->tasks, report->task_count) = (struct kernel_report_task){
        .record = task_record_copy(task),
        .standing = stored->standing,
        .shared_shapes = stored_task_shared_shapes(stored),
        .trials = stored->counts.trials,
        .winner = xstrdup(stored->best_config),
        .best = stored->best_cost,
        .best_metrics = xstrdup(stored->best_metrics),
        .audited = stored->audited,
        .assumptions = xstrdup(stored->assumptions),
        .command = naming_command(stored, pass->request),
    };
    return true;
}

// Returns the index of the task in focus.
static size_t choose_full(struct kernel_report *report, const struct kernel_report_request *request)
{
    size_t focus = 0;
    for (size_t i = 0; i < report->task_count; i++) {
        focus = report->tasks[i].record.id == request->focus ? i : focus;
    }
    for (size_t i = 0; i < report->task_count; i++) {
        report->tasks[i].in_full = i == focus || report->task_count <= request->most_full;
    }
    return focus;
}

// Many logs keep only each task's best result, in which no other's winner will be found.
static bool is_comparable(const struct kernel_report_task *task)
{
    return task->winner && task->trials > 1;
}

// The newest, with a place kept for the one in focus.
static void choose_compared(struct kernel_report *report, size_t focus)
{
    for (size_t i = 0; i < report->task_count; i++) {
        bool keeps_place = i < focus && is_comparable(&report->tasks[focus]);
        if (is_comparable(&report->tasks[i]) &&
            report->compared_count + keeps_place < KERNEL_REPORT_MOST_COMPARED) {
            report->compared[report->compared_count++] = i;
        }
    }
    report->compared_count = report->compared_count > 1 ? report->compared_count : 0;
}

static bool study_task(void *context, const struct stored_task *stored, struct error *err)
{
    struct pass *pass = context;
    struct kernel_report *report = pass->report;
    struct kernel_report_task *task = &report->tasks[pass->next];
    if (task->record.id != stored->task->id) {
        return true;
    }
    size_t to = 0;
    while (to < report->compared_count && report->compared[to] != pass->next) {
        to++;
    }
    bool is_compared = to < report->compared_count;
    if ((task->in_full || is_compared) &&
        !(task->study = study_read(pass->store, stored, pass->request->pareto, err))) {
        return false;
    }
    for (size_t from = 0; is_compared && from < report->compared_count; from++) {
        const char *winner = report->tasks[report->compared[from]].winner;
        report->transfers[from][to] = transfer_find(winner, task->study, stored->space);
    }
    return ++pass->next < report->task_count || stop(pass);
}

static bool read_tasks(struct pass *pass, struct error *err)
{
    if (!walk(pass, outline_task, err)) {
        return false;
    }
    choose_compared(pass->report, choose_full(pass->report, pass->request));
    return pass->report->task_count == 0 || walk(pass, study_task, err);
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

void kernel_report_clear(struct kernel_report *report)
{
    for (size_t i = 0; i < report->task_count; i++) {
        struct kernel_report_task *task = &report->tasks[i];
        task_record_clear(&task->record);
        free(task->label);
        free(task->winner);
        free(task->best_metrics);
        free(task->command);
        free(task->assumptions);
        study_free(task->study);
    }
    free(report->tasks);
    free(report->kernel);
    *report = (struct kernel_report){0};
}
