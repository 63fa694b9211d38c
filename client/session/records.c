// A session's trials, and their rows in the store.
#include <math.h>

#include "base/clock.h"
#include "base/file.h"
#include "client/session/state.h"
#include "results/lookup/history.h"

struct session_trial *session_trial(struct tune_session *session, const uint32_t *config)
{
    size_t size = space_config_size(session->space);
    for (size_t i = 0; i < session->trial_count; i++) {
        if (memcmp(session->trials[i]->config, config, size) == 0) {
            return session->trials[i];
        }
    }
    const struct session_trial trial = {.config = xmemdup(config, size),
                                        .json = space_config_json(session->space, config)};
    return *ARRAY_PUSH(session->trials, session->trial_count) = xmemdup(&trial, sizeof trial);
}

void session_forget_trials(struct tune_session *session)
{
    for (; session->trial_count > 0; session->trial_count--) {
        struct session_trial *trial = session->trials[session->trial_count - 1];
        outcome_clear(&trial->outcome);
        free(trial->config);
        free(trial->json);
        free(trial);
    }
}

static bool read_trial(void *context, const struct trial_record *record)
{
    struct tune_session *session = context;
    uint32_t *config = space_config_new(session->space);
    if (space_allows_json(session->space, record->config, config)) {
        struct session_trial *trial = session_trial(session, config);
        trial->outcome = outcome_copy(&record->outcome);
        trial->is_measured = true;
        trial->first_ns = 1e6 * record->build_ms + record->outcome.time_ns;
        if (outcome_has_time(record->outcome.status)) {
            session_note_build(session, record->build_ms, record->outcome.time_ns);
        }
        if (trial_is_audited(record, session->terms.text)) {
            session->winner = trial;
        }
    }
    free(config);
    return true;
}

static bool read_trials(struct tune_session *session, struct store *store, int64_t task)
{
    session_forget_trials(session);
    return store_each_trial(store, task, TRIALS_BY_ARRIVAL, read_trial, session, &session->error);
}

static bool note_newest(void *context, const struct task_record *found)
{
    struct task_record *task = context;
    if (!found->origin && strcmp(found->compiler, task->compiler) == 0 && found->id > task->id) {
        task->id = found->id;
    }
    return true;
}

bool session_find_winner(struct tune_session *session)
{
    if (session->options.fresh || !file_exists(session->path)) {
        return true;
    }
    struct task_record *task = &session->task;
    const struct task_filter filter = {0, task->kernel, task->version, task->shape, task->device};

    // One that cannot be read, perhaps since it is only being made, is left to the writer to judge.
    struct store *store = store_open(session->path, STORE_READ, &(struct error){0});
    bool ok = !store || (store_each_task(store, &filter, note_newest, task, &session->error) &&
                         (!task->id || read_trials(session, store, task->id)));
    store_close(store);
    return ok;
}

static void hint(void *context, uint64_t source, const uint32_t *config,
                 const struct trial_record *trial)
{
    struct tune_session *session = context;
    if (outcome_has_time(trial->outcome.status)) {
        session_note_build(session, trial->build_ms, trial->outcome.time_ns);
    }
    search_hint(session->search, source, config, trial->outcome.status, trial->cost);
}

static bool start_search(struct tune_session *session)
{
    session->search = search_new(strategy_find(session->options.strategy, &session->error),
                                 session->space, session->options.seed);
    search_set_device(session->search, session->task.device);
    for (size_t i = 0; i < session->trial_count; i++) {
        const struct session_trial *trial = session->trials[i];
        search_tell(session->search, trial->config, trial->outcome.status, trial->outcome.time_ns);
    }
    uint32_t *config = space_config_new(session->space);
    space_config_parse(session->space, session->task.default_config, config);
    session->baseline = session_trial(session, config);
    free(config);

    struct history_index index = {0};
    char *summary = NULL;
    const struct history_request request = {&session->task, &session->spec->shapes[0].shape,
                                            session->space, hint, session};
    bool ok = history_recall(&index, session->store, &request, &summary, &session->error);
    history_index_clear(&index);
    free(summary);
    return ok;
}

static bool open_task(struct tune_session *session)
{
    char *reference = NULL;
    session->store = store_open(session->path, STORE_WRITE, &session->error);
    bool ok =
        session->store && store_task_open(session->store, &session->task, session->options.fresh,
                                          &reference, &session->error);
    free(reference);
    return ok;
}

bool session_claim(struct tune_session *session)
{
    bool ok = session->store || open_task(session);
    if (ok && !store_task_claim(session->store, session->task.id)) {
        return false;
    }
    ok = ok && read_trials(session, session->store, session->task.id) &&
         (session->winner || (start_search(session) && session_open_marker(session)));
    session->step = ok && !session->winner ? STEP_REFERENCE : STEP_END;
    session->started_ms = session->saved_ms = clock_now_ms();
    return true;
}

static bool put_trial(struct tune_session *session, const struct session_trial *trial)
{
    const struct trial_record record = {
        .task = session->task.id,
        .config = trial->json,
        .outcome = trial->outcome,
        .confirmed = trial->is_confirmed,
        .incumbent = trial->incumbent ? trial->incumbent->json : NULL,
        .build_ms = trial == session->baseline
                        ? 0
                        : fmax(0, trial->first_ns - trial->outcome.time_ns) / 1e6,
        .measured_at = trial->measured_at,
    };
    return store_trial_put(session->store, &record, &session->error);
}

static bool put_winner(struct tune_session *session)
{
    const struct session_trial *winner = session->winner;
    int64_t task = session->task.id;
    struct error *err = &session->error;
    return store_task_settle(session->store, task, 0, winner->outcome.time_ns, err) &&
           store_trial_audit(session->store, task, winner->json, session->terms.text, NULL, err) &&
           store_task_finish(session->store, task, err);
}

bool session_save(struct tune_session *session)
{
    session->saved_ms = clock_now_ms();
    if (!store_begin(session->store, &session->error)) {
        return false;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < session->trial_count; i++) {
        struct session_trial *trial = session->trials[i];
        if (trial->is_unsaved) {
            ok = put_trial(session, trial);
            trial->is_unsaved = false;
        }
    }
    return store_end(session->store, ok && (!session->winner || put_winner(session)),
                     &session->error);
}
