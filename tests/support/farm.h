// A real server on loopback, with its state in the folder "state", and real workers.
#pragma once

#include "schema/wire/link.h"
#include "tests/support/background.h"
#include "tests/support/gate.h"
#include "tests/support/shell.h"

#define JOIN " --join state/admin.token"

// Returns once it answers. Unless `options` say where to listen, it takes a free port the first
// time, and the same port after that. Its log is server.log.
struct process farm_start_server(const char *options);

// Its log is worker.log.
struct process farm_start_worker(const char *options);

// Writes k.json, for a quick and correct kernel with the knob X in range(`configurations`).
// `statement` runs first in the kernel, and may use unistd.h and stdlib.h.
void farm_write_spec(size_t configurations, const char *statement);

// `keys` are more of the spec's, each with a comma after it.
void farm_write_spec_with(size_t configurations, const char *statement, const char *keys);

// The second trial waits at the gate, by when the first is in the store.
void farm_write_gated_spec(size_t configurations);

// Submits k.json without following it.
void farm_submit(const char *options);

// Of job number `job`, from `tune jobs --json`.
const cJSON *farm_job(int job);
bool farm_job_is(int job, const char *state);

// Those of its first task.
size_t farm_job_trials(int job);

struct farm_trial {
    int x;
    enum outcome_status status;
    double time_ns;
    const char *worker;
    const char *message;
};

// All that the server's store holds. They last until the test ends.
struct farm_trial *farm_trials(size_t *count);

// Fails unless the store is sound, and holds this many distinct trials, each with a time.
void farm_assert_complete(size_t configurations);

// Gives the test its own network, with only loopback, and its own mounts. False if the system does
// not allow that.
bool farm_isolate(void);
