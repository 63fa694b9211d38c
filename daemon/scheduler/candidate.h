// A candidate, from its proposal to its trial.
#pragma once

#include "base/text.h"
#include "daemon/scheduler/scheduler.h"

enum candidate_state {
    CANDIDATE_UNBUILT,
    CANDIDATE_BUILDING,
    CANDIDATE_READY,
    CANDIDATE_LEASED, // As a trial or an audit. Calibration runs and finalists stay ready.
};

// Held by its task's pipeline, leaders and reference candidate, and by leases.
struct candidate {
    uint64_t id;
    struct task *task;
    size_t holders;
    char *config;
    enum candidate_state state;
    struct digest launch;
    bool promising;
    bool for_audit;
    bool again; // It has a trial already, with the status `before`.
    enum outcome_status before;
    unsigned lost_workers; // Workers lost while it ran.
    uint64_t lost_name;    // A hash of the last one's name.
    bool lost_several;     // They did not all have one name.
};

// candidates.c: the pipeline.
struct candidate *candidate_new(struct scheduler *sched, struct task *task, const char *config);
struct candidate_ref candidate_ref(struct scheduler *sched, const struct candidate *candidate);
void candidate_release(struct scheduler *sched, struct candidate *candidate);
struct candidate *pipeline_add(struct scheduler *sched, struct task *task, const char *config);

// Counts from 0. Negative if it is not in its task's pipeline.
ptrdiff_t pipeline_place(const struct candidate *candidate);
void pipeline_drop(struct scheduler *sched, struct candidate *candidate);
void pipeline_requeue(struct candidate *candidate);
void on_proposed(struct scheduler *sched, const struct event *event);
void on_built(struct scheduler *sched, const struct event *event);

// results.c: recording trials.
struct trial_result {
    const struct outcome *outcome;
    uint64_t worker;
    double pace;
    const char *incumbent;
    bool confirmed;
    bool is_duplicate;
    bool failed_audit;
};

// Replaces an ok trial, and those of the configurations that had copied it.
void result_revise(struct scheduler *sched, const struct candidate *candidate,
                   const struct trial_result *result);
void trial_finish(struct scheduler *sched, struct candidate *candidate,
                  const struct trial_result *result);

// duplicates.c: equal launches are measured once.
void duplicates_remember(struct task *task, const struct known_trial *trial, const char *message);
void duplicates_resolve(struct scheduler *sched, struct task *task, const struct digest *launch);

// The ok configurations that may have copied this launch's trial. May be null.
const struct strings *duplicates_copies(const struct task *task, const struct digest *launch);

// The launch was ok, and has now failed.
void duplicates_take_failure(struct task *task, const struct digest *launch,
                             const struct trial_result *result);
void duplicates_clear(struct task *task);
