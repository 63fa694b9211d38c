// Races the candidate of a session, and judges which of the caller's times can be trusted.
#include <math.h>

#include "base/freeze.h"
#include "client/session/state.h"

void session_note_build(struct tune_session *session, double build_ms, double call_ns)
{
    const double LEAST_COMPILE_NS = 2e6;
    session->compiles |= 1e6 * build_ms > call_ns + LEAST_COMPILE_NS;
}

void session_begin_race(struct tune_session *session, bool is_promising)
{
    const struct session_trial *incumbent = session_incumbent(session);
    session->race =
        (struct race){.rules = {.incumbent_ns = incumbent ? incumbent->outcome.time_ns : 0,
                                .promising = is_promising}};
    session->race_calls = 1;
}

// With nothing to compile, runs are all that a trial costs. Close calls are left to the final.
static bool has_enough(const struct race *race)
{
    const double LONG_NS = 1e6;
    const double STEADY = 1.1;
    double quickest_ns = race_quickest_ns(race);
    return race->lap_count >= 2 && quickest_ns > LONG_NS && quickest_ns < STEADY * race->first_ns &&
           race->first_ns < STEADY * quickest_ns;
}

bool session_end_race_lap(struct tune_session *session, double nanoseconds)
{
    struct session_trial *trial = session->candidate;
    size_t calls = session->lap.calls;
    const struct lap lap = {calls, nanoseconds / (double)calls, .wall_ns = nanoseconds};
    if (race_add(&session->race, &lap) == RACE_GOES_ON && !has_enough(&session->race)) {
        session->race_calls = lap_next_calls(&lap, RACE_LAP_NS);
        return true;
    }
    struct outcome outcome = {.wall_ms = session->race.spent_ns / 1e6};
    race_conclude(&session->race, &outcome);
    session_judge(session, trial, &outcome);
    double build_ms = fmax(0, trial->first_ns - outcome.time_ns) / 1e6;
    if (trial != session->baseline && !session->lap.is_check) {
        session_note_build(session, build_ms, outcome.time_ns);
        session->prompt_checks++;
    }
    search_charge(session->search, trial->config, (struct expense){build_ms, outcome.wall_ms});
    return false;
}

static bool was_held_up(const struct tune_session *session, double nanoseconds)
{
    return (double)(thread_queued_ns() - session->queued_ns) > 0.05 * nanoseconds;
}

// Its time starts the race once other candidates have shown that first calls compile nothing. A
// value that is neither a size nor seen before may still lead to other code.
bool session_check_is_timed(const struct tune_session *session, double nanoseconds)
{
    const unsigned ENOUGH = 3;
    const double SHORTEST_NS = 1e6;
    size_t count;
    const struct feature *features = space_features(session->space, &count);
    for (size_t i = 0; i < count; i++) {
        size_t knob = features[i].knob;
        bool is_known =
            features[i].kind == FEATURE_SIZE && space_choice_count(session->space, knob) > 3;
        for (size_t j = 0; !is_known && j < session->trial_count; j++) {
            const struct session_trial *other = session->trials[j];
            is_known =
                other->measured_at > 0 && other->config[knob] == session->candidate->config[knob];
        }
        if (!is_known) {
            return false;
        }
    }
    double slowest_ns = 0; // Far beyond it, a cache of compiled code may have had its first miss.
    for (size_t i = 0; i < session->trial_count; i++) {
        slowest_ns = fmax(slowest_ns, session->trials[i]->outcome.time_ns);
    }
    return nanoseconds < 1.5 * slowest_ns && !session->compiles &&
           session->prompt_checks >= ENOUGH && nanoseconds > SHORTEST_NS &&
           !was_held_up(session, nanoseconds);
}

// Nothing keeps other tasks off a session's cores, and one of their turns can double a short lap.
bool session_repeats_lap(struct tune_session *session, double *nanoseconds)
{
    const double SHORT_NS = 50e6;
    const unsigned MOST_REPEATS = 4;
    bool is_doubtful = was_held_up(session, *nanoseconds);
    session->quickest_ns = *nanoseconds =
        session->repeats ? fmin(session->quickest_ns, *nanoseconds) : *nanoseconds;
    bool repeats = is_doubtful && *nanoseconds < SHORT_NS && session->repeats < MOST_REPEATS;
    session->repeats = repeats ? session->repeats + 1 : 0;
    return repeats;
}
