// What the parts of a session share.
#pragma once

#include <locale.h>

#include "client/session/tune_session.h"
#include "client/session/verifier.h"
#include "results/lookup/lookup.h"
#include "search/search.h"
#include "worker/measure/final.h"
#include "worker/measure/race.h"

enum {
    SESSION_FINALISTS = 6
};

struct session_trial {
    uint32_t *config;
    char *json;
    struct outcome outcome;
    const struct session_trial *incumbent; // What a slow one lost to.
    double first_ns;                       // Its check, which may have compiled it.
    double measured_at;
    bool is_measured;  // Else `outcome` says nothing yet.
    bool is_confirmed; // By a final.
    bool is_unsaved;
};

// What the next lap is for.
enum session_step {
    STEP_CLAIM,
    STEP_REFERENCE,       // The default, on the given inputs.
    STEP_CHECK,           // The candidate, before it is timed.
    STEP_NUDGE,           // The default, since rounding may explain why the candidate is wrong.
    STEP_RACE,            // The candidate.
    STEP_FINAL,           // The finalists, in turns.
    STEP_OTHER_REFERENCE, // The default, on other inputs.
    STEP_AUDIT,           // The best finalist, on those.
    STEP_END,
};

struct session_options {
    const char *version;
    const char *compiler;
    const char *device;
    const char *strategy;
    int64_t trials;
    int64_t seed;
    double time_s;
    bool fresh;
    bool varies_inputs;
};

struct session_final {
    struct final final;
    struct finalist finalists[SESSION_FINALISTS];
    struct session_trial *trials[SESSION_FINALISTS];
    size_t round;
    size_t place;
    double spent_ns;
};

struct tune_session {
    locale_t c_locale; // The caller's may write numbers with a comma.
    struct error error;
    cJSON *problem;
    struct session_options options;
    struct spec *spec;
    struct space *space;
    struct search *search;
    struct digest_hex terms; // Of the space and the budget. A winner under equal ones stands.

    char *path;
    struct store *store;
    uint64_t saved_ms;
    char *marker_path; // Null unless `marker` is set.
    int marker;
    struct task_record task; // Owns its strings.

    struct session_trial **trials;
    size_t trial_count;
    struct session_trial *baseline; // The default's.
    struct session_trial *candidate;
    struct session_trial *winner;

    enum session_step step;
    enum session_step nudged_step; // The one to repeat afterwards.
    uint64_t started_ms;
    struct tune_lap lap;     // Its `config` is null between laps.
    bool has_other_inputs;   // The verifier's expected outputs are for those.
    bool lacks_other_inputs; // The default failed on them.
    uint64_t queued_ns;      // thread_queued_ns() when the lap began.
    unsigned repeats;        // Of this lap, since other tasks held it up,
    double quickest_ns;      // and its best time so far.
    struct verifier verifier;
    struct race race;
    size_t race_calls;
    unsigned prompt_checks; // Candidates whose first call took no longer than their others.
    bool compiles;          // Some candidate's took much longer.
    struct session_final final;
    struct text report;
};

// problem.c: sets the options, the spec, the space and the task.
bool session_read_problem(struct tune_session *session, const char *problem, const char *shape);

// records.c. Finds a configuration's trial, or adds one that is not measured.
struct session_trial *session_trial(struct tune_session *session, const uint32_t *config);
void session_forget_trials(struct tune_session *session);

// Sets the winner if the store has one. Changes no file.
bool session_find_winner(struct tune_session *session);

// False until the task is ours. It has then read the stored trials, and any winner, or failed.
bool session_claim(struct tune_session *session);

// Commits the unsaved trials, and the winner.
bool session_save(struct tune_session *session);

// marker.c. Opening it blames a crash on the configuration that an earlier process left there.
bool session_open_marker(struct tune_session *session);
void session_mark(struct tune_session *session, const struct session_trial *trial);
void session_remove_marker(struct tune_session *session);

// steps.c: plans the lap of the present step, and returns whose it is.
struct session_trial *session_plan_lap(struct tune_session *session);

// `failure` is null if the calls were made.
void session_end_lap(struct tune_session *session, double nanoseconds,
                     const struct outcome *failure);

// Sets a trial's outcome, and tells the search.
void session_judge(struct tune_session *session, struct session_trial *trial,
                   const struct outcome *outcome);

// The quickest ok trial, or null.
struct session_trial *session_incumbent(const struct tune_session *session);

// timing.c. Ending a lap gives true while the race goes on, and judges the candidate at its end.
void session_begin_race(struct tune_session *session, bool is_promising);
bool session_end_race_lap(struct tune_session *session, double nanoseconds);
bool session_check_is_timed(const struct tune_session *session, double nanoseconds);

// Takes in by how much a candidate's first call, here or in a stored trial, exceeded its others.
void session_note_build(struct tune_session *session, double build_ms, double call_ns);

// True if the lap is to be run again. Otherwise gives the best of its times.
bool session_repeats_lap(struct tune_session *session, double *nanoseconds);

// finalists.c. False if there is only one, which is then the candidate.
bool session_begin_final(struct tune_session *session);
struct session_trial *session_finalist(const struct tune_session *session);

// True while the final goes on. At its end the best is the candidate.
bool session_end_final_lap(struct tune_session *session, double nanoseconds);
