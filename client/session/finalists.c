// The final of a session: its best few trials take turns.
#include "client/session/state.h"

// Wider than the server's, since a session's trials are not scaled by calibration runs.
static const double MARGIN = 1.25;

static bool is_finalist(const struct session_final *final, const struct session_trial *trial)
{
    for (size_t i = 0; i < final->final.count; i++) {
        if (final->trials[i] == trial) {
            return true;
        }
    }
    return false;
}

static struct session_trial *next_best(const struct tune_session *session, double most_ns)
{
    struct session_trial *best = NULL;
    for (size_t i = 0; i < session->trial_count; i++) {
        struct session_trial *trial = session->trials[i];
        if (trial->is_measured && trial->outcome.status == OUTCOME_OK &&
            trial->outcome.time_ns <= most_ns && !is_finalist(&session->final, trial)) {
            best = trial;
            most_ns = trial->outcome.time_ns;
        }
    }
    return best;
}

bool session_begin_final(struct tune_session *session)
{
    struct session_final *final = &session->final;
    *final = (struct session_final){
        .final = {final->finalists, .limit_ms = (uint64_t)(250 * session->options.time_s)}};
    session->candidate = session_incumbent(session);
    double most_ns = MARGIN * session->candidate->outcome.time_ns;
    for (struct session_trial *trial;
         final->final.count < SESSION_FINALISTS && (trial = next_best(session, most_ns));) {
        final->trials[final->final.count++] = trial;
    }
    return final->final.count > 1;
}

static size_t whose_turn(const struct session_final *final)
{
    return final_whose_turn(&final->final, final->round, final->place);
}

struct session_trial *session_finalist(const struct tune_session *session)
{
    return session->final.trials[whose_turn(&session->final)];
}

static void conclude(struct tune_session *session)
{
    struct session_final *final = &session->final;
    session->candidate = NULL;
    for (size_t i = 0; i < final->final.count; i++) {
        struct session_trial *trial = final->trials[i];
        struct outcome outcome = {0};
        final_conclude(&final->final, i, &outcome);
        session_judge(session, trial, &outcome);
        trial->is_confirmed = true;
        if (!session->candidate || outcome.time_ns < session->candidate->outcome.time_ns) {
            session->candidate = trial;
        }
    }
}

bool session_end_final_lap(struct tune_session *session, double nanoseconds)
{
    struct session_final *final = &session->final;
    struct finalist *finalist = &final->finalists[whose_turn(final)];
    finalist->samples[finalist->sample_count++] = nanoseconds / (double)session->lap.calls;
    final->spent_ns += nanoseconds;
    do {
        if (++final->place == final->final.count) {
            if (!final_end_round(&final->final, final->spent_ns)) {
                conclude(session);
                return false;
            }
            final->place = 0;
            final->round++;
        }
    } while (final->finalists[whose_turn(final)].is_out);
    return true;
}
