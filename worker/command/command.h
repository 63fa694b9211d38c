// Runs a command's candidate once, in a new folder, and judges that run. Repetition and the choice
// of a cut-off happen above it. The caller must block SIGCHLD.
#pragma once

#include <sched.h>

#include "schema/records/outcome.h"
#include "schema/wire/bundle.h"

// Where a board is attached, for its lock and for "{TUNE_PORT}". Empty if the worker was not told.
NEVER_NULL const char *command_port(void);

struct command_bundle {
    struct bundle bundle;
    int fd;
};

struct command_job {
    const struct command_bundle *shared; // The task's files.
    const struct command_bundle *own;
    uint32_t threads;
    const cpu_set_t *cpus;
    uint64_t memory_limit;
    double timeout_ns;
    double cutoff_ns; // 0 for none.
    bool *is_sound;   // Unless set, "reset" is owed. Kept up to date.
    bool may_stop;    // As in process_options.
    bool *was_frozen; // Set if that is why the run failed.
};

// An ok outcome's time and metrics are the run's, and `checksum` is then set, to be freed, if the
// bundle asks for one. Fails only for a fault of the surroundings, such as a failed reset.
bool command_run(const struct command_job *job, struct outcome *out, char **checksum,
                 struct error *err);
