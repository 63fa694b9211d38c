// Takes a session from one lap to the next: check, race, final and audit.
#include <math.h>

#include "base/clock.h"
#include "base/freeze.h"
#include "client/session/state.h"

static const uint64_t SAVE_EVERY_MS = 1000; // A commit can take as long as several trials.
static const double FINAL_LAP_NS = 5 * RACE_LAP_NS;

struct session_trial *session_incumbent(const struct tune_session *session)
{
    struct session_trial *best = NULL;
    for (size_t i = 0; i < session->trial_count; i++) {
        struct session_trial *trial = session->trials[i];
        if (trial->is_measured && trial->outcome.status == OUTCOME_OK &&
            (!best || trial->outcome.time_ns < best->outcome.time_ns)) {
            best = trial;
        }
    }
    return best;
}

void session_judge(struct tune_session *session, struct session_trial *trial,
                   const struct outcome *outcome)
{
    trial->incumbent = outcome->status == OUTCOME_SLOW ? session_incumbent(session) : NULL;
    outcome_clear(&trial->outcome);
    trial->outcome = outcome_copy(outcome);
    trial->is_measured = trial->is_unsaved = true;
    trial->is_confirmed = false;
    trial->measured_at = clock_date();
    search_tell(session->search, trial->config, outcome->status, outcome->time_ns);
}

static bool is_spent(struct tune_session *session)
{
    const struct session_options *options = &session->options;
    if (options->time_s > 0 &&
        (double)(clock_now_ms() - session->started_ms) >= 1000 * options->time_s) {
        return true;
    }
    return options->trials ? (int64_t)session->trial_count >= options->trials
                           : search_outlook(session->search).converged;
}

// A slow trial may be the best once the one that beat it has proved wrong.
static struct session_trial *next_candidate(struct tune_session *session, bool *is_promising)
{
    const struct session_trial *incumbent = session_incumbent(session);
    for (size_t i = 0; i < session->trial_count; i++) {
        struct session_trial *trial = session->trials[i];
        if (trial->is_measured && trial->outcome.status == OUTCOME_SLOW &&
            (!incumbent || trial->outcome.time_ns < incumbent->outcome.time_ns)) {
            return trial;
        }
    }
    uint32_t *config = space_config_new(session->space);
    bool is_ready =
        !is_spent(session) && search_ask(session->search, config, is_promising) == ASK_READY;
    struct session_trial *trial = is_ready ? session_trial(session, config) : NULL;
    free(config);
    return trial;
}

static void finish(struct tune_session *session)
{
    session->winner = session->candidate;
    session->step = STEP_END;
    session_save(session);
}

static void begin_audit(struct tune_session *session)
{
    if (session->candidate == session->baseline) {
        finish(session);
    } else if (session->options.varies_inputs && !session->has_other_inputs &&
               !session->lacks_other_inputs) {
        session->step = STEP_OTHER_REFERENCE;
    } else {
        session->step = STEP_AUDIT;
    }
}

static void go_on(struct tune_session *session)
{
    bool is_promising = false;
    session->candidate = next_candidate(session, &is_promising);
    if (session->candidate) {
        session_begin_race(session, is_promising);
        bool is_due = clock_now_ms() - session->saved_ms >= SAVE_EVERY_MS;
        session->step = !is_due || session_save(session) ? STEP_CHECK : STEP_END;
    } else if (session_begin_final(session)) {
        session->step = STEP_FINAL;
    } else {
        begin_audit(session);
    }
}

struct session_trial *session_plan_lap(struct tune_session *session)
{
    enum session_step step = session->step;
    struct tune_lap *lap = &session->lap;
    session->queued_ns = thread_queued_ns();
    if (step == STEP_RACE) {
        *lap = (struct tune_lap){.calls = session->race_calls};
        return session->candidate;
    }
    if (step == STEP_FINAL) {
        struct session_trial *trial = session_finalist(session);
        const struct lap last = {.calls = 1, .wall_ns = trial->outcome.time_ns};
        *lap = (struct tune_lap){.calls = lap_next_calls(&last, FINAL_LAP_NS)};
        return trial;
    }
    bool is_reference = step == STEP_REFERENCE || step == STEP_OTHER_REFERENCE;
    *lap = (struct tune_lap){
        .calls = 1,
        .is_check = true,
        .is_reference = is_reference,
        .other_inputs = is_reference ? step == STEP_OTHER_REFERENCE : session->has_other_inputs,
        .nudge = step == STEP_NUDGE ? verifier_next_nudge(&session->verifier) : 0,
        .seed = session->verifier.nudges_done / 2,
    };
    verifier_begin(&session->verifier, is_reference         ? VERIFIER_REFERENCE
                                       : step == STEP_NUDGE ? VERIFIER_NUDGED
                                                            : VERIFIER_COMPARE);
    bool is_default = is_reference || step == STEP_NUDGE;
    session_mark(session, is_default ? NULL : session->candidate);
    return is_default ? session->baseline : session->candidate;
}

static void take_reference(struct tune_session *session, double nanoseconds)
{
    session->has_other_inputs = session->lap.other_inputs;
    if (session->candidate) {
        session->step = STEP_AUDIT;
    } else if (session->baseline->is_measured &&
               outcome_has_time(session->baseline->outcome.status)) {
        go_on(session);
    } else {
        session->candidate = session->baseline;
        session->baseline->first_ns = nanoseconds;
        session_begin_race(session, true);
        session->step = STEP_RACE;
    }
}

static void take_failure(struct tune_session *session, struct session_trial *trial,
                         const struct outcome *failure)
{
    if (session->step == STEP_OTHER_REFERENCE) {
        session->lacks_other_inputs = true;
        session->step = STEP_REFERENCE;
    } else if (trial == session->baseline) {
        error_set(&session->error, ERROR_INPUT, "%s: the default configuration, %s, failed: %s",
                  session->task.kernel, trial->json, failure->message ? failure->message : "");
        session->step = STEP_END;
    } else {
        session_judge(session, trial, failure);
        go_on(session);
    }
}

static void take_check(struct tune_session *session, double nanoseconds)
{
    struct verifier *verifier = &session->verifier;
    struct session_trial *trial = session->candidate;
    trial->first_ns = fmax(trial->first_ns, nanoseconds);
    if (!verifier->is_wrong && session->step == STEP_AUDIT) {
        finish(session);
    } else if (!verifier->is_wrong) {
        session->step = STEP_RACE;
        if (session_check_is_timed(session, nanoseconds) &&
            !session_end_race_lap(session, nanoseconds)) {
            go_on(session);
        }
    } else if (session->options.varies_inputs && verifier->may_be_rounding &&
               verifier_next_nudge(verifier) != 0) {
        session->nudged_step = session->step;
        session->step = STEP_NUDGE;
    } else {
        if (session->has_other_inputs) {
            error_prefix(&verifier->why, "on other inputs");
        }
        take_failure(session, trial,
                     &(struct outcome){OUTCOME_WRONG, .message = verifier->why.message});
    }
}

void session_end_lap(struct tune_session *session, double nanoseconds,
                     const struct outcome *failure)
{
    enum session_step step = session->step;
    if (session->lap.is_check) {
        session_mark(session, NULL);
        verifier_end(&session->verifier);
    } else if (failure) {
        session->repeats = 0;
    } else if (session_repeats_lap(session, &nanoseconds)) {
        return;
    }
    if (step == STEP_NUDGE) {
        session->step = verifier_next_nudge(&session->verifier) != 0 ? step : session->nudged_step;
    } else if (failure) {
        take_failure(session,
                     step == STEP_FINAL          ? session_finalist(session)
                     : session->lap.is_reference ? session->baseline
                                                 : session->candidate,
                     failure);
    } else if (session->lap.is_reference) {
        take_reference(session, nanoseconds);
    } else if (session->lap.is_check) {
        take_check(session, nanoseconds);
    } else if (step == STEP_RACE) {
        if (!session_end_race_lap(session, nanoseconds)) {
            go_on(session);
        }
    } else if (!session_end_final_lap(session, nanoseconds)) {
        begin_audit(session);
    }
}
