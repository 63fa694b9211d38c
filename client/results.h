// What the store holds on an ended job's tasks, as far as it is valid in their present spaces.
#pragma once

#include "client/client.h"
#include "space/spec/spec.h"

struct task_trial {
    char *config; // JSON.
    struct outcome outcome;
    bool audited; // It has been through an audit, on any terms.
};

// Each trial that it names is among `trials`, or null if there is none.
struct task_result {
    const struct task_status *status;
    struct task_trial *trials; // In the order of their arrival.
    size_t trial_count;
    const struct task_trial *winner;
    const struct task_trial *unaudited; // The best, if it ranks before the winner.
    const struct task_trial *baseline;  // The default configuration's.
    const struct task_trial *rejected;  // The quickest to fail the audit, by its first sample.
    double rejected_gain;               // The winner's time over that sample. 0 if unknown.
    char *assumptions;                  // The winner's, a sentence a line. May be null.
    double flops;                       // 0 if unknown.
    struct shape shape;
    struct space *space;
    const struct spec *spec;
    struct spec *stored_spec; // Null if the submission has the spec.
};

struct job_results {
    struct task_result *tasks; // Those that reached the store.
    size_t count;
};

// For a job that another client submitted, `submission` is null, and the store gives the specs. The
// results borrow it and `job`, and may outlive the client. Clear them either way.
bool client_results(struct client *client, const struct submission *submission,
                    const struct job_status *job, struct job_results *out, struct error *err);
void job_results_clear(struct job_results *results);

static inline struct metric_limits task_result_limits(const struct task_result *task)
{
    return spec_limits(task->spec, &task->shape);
}

// A trial's knobs, as words, to be freed.
NEVER_NULL char *task_result_words(const struct task_result *task, const struct task_trial *trial);

// The names of the job's kernels, each once.
struct strings job_kernels(const struct job_status *job);
