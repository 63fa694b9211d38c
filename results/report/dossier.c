// Reads the tasks twice: in outline, for their winners, and then with their trials and spaces.
#include "results/report/dossier.h"

#include "results/report/naming.h"

struct pass {
    struct dossier *dossier;
    struct store *store;
    const struct dossier_request *request;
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
                 bool (*visit)(void *context, const struct holding *holding, struct error *err),
                 struct error *err)
{
    pass->stopped = false;
    return holdings_each(pass->store, &pass->request->subject, visit, pass, err) || pass->stopped;
}

static bool outline_task(void *context, const struct holding *holding, struct error *err)
{
    (void)err;
    struct pass *pass = context;
    struct dossier *dossier = pass->dossier;
    const struct task_record *task = holding->task;
    if (!holding_passes(holding, &pass->request->filter)) {
        struct holding_filter lenient = pass->request->filter;
        lenient.with_history = true;
        dossier->stale += holding_passes(holding, &lenient);
        return true;
    }
    if (dossier->task_count == DOSSIER_MOST_TASKS) {
        dossier->is_cut = true;
        return stop(pass);
    }
    *ARRAY_PUSH(dossier->tasks, dossier->task_count) = (struct dossier_task){
        .id = task->id,
        .shape = xstrdup(task->shape),
        .device = xstrdup(task->device),
        .compiler = xstrdup(task->compiler),
        .origin = xstrdup(task->origin),
        .objective = xstrdup(task->objective),
        .maximize = task->maximize,
        .flops = task->flops,
        .standing = holding->standing,
        .trials = holding->counts.trials,
        .winner = xstrdup(holding->best_config),
        .best = holding->best_ns,
        .audited = holding->audited,
        .assumptions = xstrdup(holding->assumptions),
        .command = naming_command(task, pass->request),
    };
    return true;
}

// Returns the index of the task in focus.
static size_t choose_full(struct dossier *dossier, const struct dossier_request *request)
{
    size_t focus = 0;
    for (size_t i = 0; i < dossier->task_count; i++) {
        focus = dossier->tasks[i].id == request->focus ? i : focus;
    }
    for (size_t i = 0; i < dossier->task_count; i++) {
        dossier->tasks[i].in_full = i == focus || dossier->task_count <= request->most_full;
    }
    return focus;
}

// Many logs keep only each task's best result, in which no other's winner will be found.
static bool is_comparable(const struct dossier_task *task)
{
    return task->winner && task->trials > 1;
}

// The newest, with a place kept for the one in focus.
static void choose_compared(struct dossier *dossier, size_t focus)
{
    for (size_t i = 0; i < dossier->task_count; i++) {
        bool keeps_place = i < focus && is_comparable(&dossier->tasks[focus]);
        if (is_comparable(&dossier->tasks[i]) &&
            dossier->compared_count + keeps_place < DOSSIER_MOST_COMPARED) {
            dossier->compared[dossier->compared_count++] = i;
        }
    }
    dossier->compared_count = dossier->compared_count > 1 ? dossier->compared_count : 0;
}

static bool study_task(void *context, const struct holding *holding, struct error *err)
{
    struct pass *pass = context;
    struct dossier *dossier = pass->dossier;
    struct dossier_task *task = &dossier->tasks[pass->next];
    if (task->id != holding->task->id) {
        return true;
    }
    size_t to = 0;
    while (to < dossier->compared_count && dossier->compared[to] != pass->next) {
        to++;
    }
    bool is_compared = to < dossier->compared_count;
    if ((task->in_full || is_compared) && !(task->study = study_read(pass->store, holding, err))) {
        return false;
    }
    for (size_t from = 0; is_compared && from < dossier->compared_count; from++) {
        const char *winner = dossier->tasks[dossier->compared[from]].winner;
        dossier->transfers[from][to] = transfer_find(winner, task->study, holding->space);
    }
    return ++pass->next < dossier->task_count || stop(pass);
}

static bool read_tasks(struct pass *pass, struct error *err)
{
    if (!walk(pass, outline_task, err)) {
        return false;
    }
    choose_compared(pass->dossier, choose_full(pass->dossier, pass->request));
    return pass->dossier->task_count == 0 || walk(pass, study_task, err);
}

bool dossier_read(struct dossier *out, struct store *store, const struct dossier_request *request,
                  struct error *err)
{
    *out = (struct dossier){.kernel = xstrdup(request->subject.kernel)};
    if (!store_begin(store, err)) {
        return false;
    }
    if (!read_tasks(&(struct pass){out, store, request, 0, false}, err)) {
        store_rollback(store);
        return false;
    }
    if (!store_commit(store, err)) {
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

void dossier_clear(struct dossier *dossier)
{
    for (size_t i = 0; i < dossier->task_count; i++) {
        struct dossier_task *task = &dossier->tasks[i];
        char *strings[] = {task->shape,    task->label,   task->device,
                           task->compiler, task->origin,  task->objective,
                           task->winner,   task->command, task->assumptions};
        for (size_t j = 0; j < COUNT_OF(strings); j++) {
            free(strings[j]);
        }
        study_free(task->study);
    }
    free(dossier->tasks);
    free(dossier->kernel);
    *dossier = (struct dossier){0};
}
