// What a run's summary says of the audit: the winner's assumptions, and the quickest trial that
// failed, which a line of spec might allow.
#pragma once

#include "schema/store/store.h"

// Starts as {0}.
struct rejected_trial {
    char *config; // Null until a trial has failed the audit.
    char *message;
    double time_ns;
};

// Keeps the trial if it failed an audit on these terms, and is the quickest yet to have.
void rejected_trial_offer(struct rejected_trial *quickest, const struct trial_record *trial,
                          const char *terms);
void rejected_trial_clear(struct rejected_trial *rejected);

// `words` are its knobs. `winner_ns` is 0 if there is no winner.
void rejected_trial_print(const struct rejected_trial *rejected, const char *words,
                          double winner_ns);
NEVER_NULL char *rejected_trial_json(const struct rejected_trial *rejected, double winner_ns);

// `assumptions` has a sentence a line, and may be null.
void assumptions_print(const char *assumptions);
NEVER_NULL char *assumptions_json(const char *assumptions);
