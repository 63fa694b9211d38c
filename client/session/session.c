// The public calls of a session.
#include <math.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "client/session/state.h"
#include "results/lookup/library/reply.h"
#include "space/spec/element.h"

enum {
    CLAIM_RETRY_MS = 20
};

// An ended session holds no file, so another can take the task up.
static void release_store(struct tune_session *session)
{
    if (session->store) {
        session_remove_marker(session);
        store_task_release(session->store, session->task.id);
        store_close(session->store);
        session->store = NULL;
    }
}

static void leave(struct tune_session *session, locale_t callers)
{
    if (session->error.kind || session->winner) {
        session->step = STEP_END;
    }
    uselocale(callers);
}

struct tune_session *tune_session_open(const char *store, const char *problem, const char *shape)
{
    struct tune_session *session = xcalloc(1, sizeof *session);
    session->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t callers = uselocale(session->c_locale);
    char *folder = getcwd(NULL, 0);
    session->path = path_join(folder ? folder : ".", store ? store : store_default_path());
    free(folder);
    if (session_read_problem(session, problem ? problem : "", shape)) {
        session_find_winner(session);
    }
    leave(session, callers);
    return session;
}

void tune_session_close(struct tune_session *session)
{
    if (!session) {
        return;
    }
    locale_t callers = uselocale(session->c_locale);
    if (session->store && session->search && !session->winner) {
        session_save(session);
    }
    release_store(session);
    uselocale(callers);
    freelocale(session->c_locale);
    tune_answer_free(session->lap.config);
    verifier_clear(&session->verifier);
    session_forget_trials(session);
    free(session->trials);
    search_free(session->search);
    space_free(session->space);
    spec_free(session->spec);
    cJSON_Delete(session->problem);
    task_record_clear(&session->task);
    text_clear(&session->report);
    free(session->path);
    free(session);
}

int tune_session_is_ready(struct tune_session *session)
{
    locale_t callers = uselocale(session->c_locale);
    bool is_ready = session->step != STEP_CLAIM || session_claim(session);
    leave(session, callers);
    return is_ready;
}

static struct tune_answer *describe(struct tune_session *session, struct session_trial *trial)
{
    struct pick pick = {trial->json, trial->config, .cost = trial->outcome.time_ns};
    const struct answer answer = {
        .picks = &pick,
        .pick_count = 1,
        .shape = session->spec->shapes[0].shape,
        .space = session->space,
        .compiler = (char *)session->task.compiler,
        .device = session->task.device,
        .spec = session->spec,
    };
    return reply_with_answer(&answer, &session->error);
}

const struct tune_lap *tune_session_ask(struct tune_session *session)
{
    while (!tune_session_is_ready(session)) {
        clock_sleep_ms(CLAIM_RETRY_MS);
    }
    locale_t callers = uselocale(session->c_locale);
    if (session->step != STEP_END && !session->lap.config) {
        struct session_trial *trial = session_plan_lap(session);
        session->lap.config = describe(session, trial);
    }
    if (session->winner) {
        release_store(session);
    }
    leave(session, callers);
    return session->step == STEP_END ? NULL : &session->lap;
}

static bool expect_lap(struct tune_session *session, bool is_check, const char *call)
{
    return session->step != STEP_END &&
           ((session->lap.config && (session->lap.is_check || !is_check)) ||
            error_input(&session->error, "%s() was called outside a %s", call,
                        is_check ? "check" : "lap"));
}

void tune_session_input(struct tune_session *session, const char *type, const void *data,
                        size_t count)
{
    locale_t callers = uselocale(session->c_locale);
    struct workload_arg arg = {.count = count};
    if (expect_lap(session, true, __func__) && element_parse(type, &arg.type, &session->error)) {
        input_survey_add(&session->verifier.inputs, &arg, data);
    }
    leave(session, callers);
}

void tune_session_output(struct tune_session *session, const char *name, const char *type,
                         const void *data, size_t count)
{
    locale_t callers = uselocale(session->c_locale);
    enum element_type element;
    if (expect_lap(session, true, __func__) && element_parse(type, &element, &session->error)) {
        verifier_add(&session->verifier, name, element, data, count);
    }
    leave(session, callers);
}

static void end_lap(struct tune_session *session, double nanoseconds, const struct outcome *failure)
{
    session_end_lap(session, nanoseconds, failure);
    tune_answer_free(session->lap.config);
    session->lap.config = NULL;
}

void tune_session_tell(struct tune_session *session, double nanoseconds)
{
    locale_t callers = uselocale(session->c_locale);
    if (expect_lap(session, false, __func__) &&
        ((isfinite(nanoseconds) && nanoseconds >= 0) ||
         error_input(&session->error, "a lap cannot take %g ns", nanoseconds))) {
        end_lap(session, fmax(nanoseconds, 1), NULL);
    }
    leave(session, callers);
}

void tune_session_fail(struct tune_session *session, const char *status, const char *message)
{
    locale_t callers = uselocale(session->c_locale);
    struct outcome failure = {0};
    if (expect_lap(session, false, __func__) &&
        ((outcome_status_parse(status, &failure.status) && !outcome_has_time(failure.status)) ||
         error_input(&session->error, "'%s' is not the status of a failure", status))) {
        outcome_set_message(&failure, message);
        end_lap(session, 0, &failure);
    }
    outcome_clear(&failure);
    leave(session, callers);
}

const struct tune_answer *tune_session_best(struct tune_session *session)
{
    const struct error unfinished = {ERROR_NO_ANSWER, "the session has laps left"};
    locale_t callers = uselocale(session->c_locale);
    const struct tune_answer *answer =
        session->winner && !session->error.kind ? describe(session, session->winner) : NULL;
    leave(session, callers);
    return answer ? answer : reply_with_error(session->error.kind ? &session->error : &unfinished);
}

const char *tune_session_trials(struct tune_session *session)
{
    locale_t callers = uselocale(session->c_locale);
    struct text *out = &session->report;
    text_clear(out);
    json_open(out, NULL, '[');
    for (size_t i = 0; i < session->trial_count; i++) {
        const struct session_trial *trial = session->trials[i];
        if (trial->is_measured) {
            json_open(out, NULL, '{');
            json_put_raw(out, "config", trial->json);
            json_put_text(out, "status", outcome_status_name(trial->outcome.status));
            if (outcome_has_time(trial->outcome.status)) {
                json_put_number(out, "time_ns", trial->outcome.time_ns);
            } else {
                json_put_text(out, "message", trial->outcome.message);
            }
            json_close(out, '}');
        }
    }
    json_close(out, ']');
    leave(session, callers);
    return out->data;
}
