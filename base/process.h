// Runs other programs so that neither they nor their children outlive us, however we end.
#pragma once

#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"
#include "base/machine/cores.h"
#include "base/text.h"

// Has the kernel send `signal` to a process group when our end of a pipe closes, as it does when
// we die. Open it before forking. The child calls lifeline_attach(), which makes it the leader of a
// new group and is safe after vfork(). The parent then closes `child_end`.
struct lifeline {
    int child_end;
    int parent_end;
};

bool lifeline_open(struct lifeline *line);
bool lifeline_attach(const struct lifeline *line, int signal);

struct process_options {
    char *const *argv;        // argv[0] is looked up in PATH. No shell is involved.
    const char *folder;       // Null for ours.
    char *const *environment; // "NAME=value" additions to ours, ending in null. May be null.
    const cpu_set_t *cpus;    // Null for ours.
    uint64_t memory_limit;    // Bytes of data for each process; 0 for no limit.
    int niceness;             // Added to ours.
    int orphan_signal;        // What the group gets if we die; 0 for SIGKILL.

    // For process_run() alone.
    const char *input;         // Its standard input; null for none.
    bool merge_errors;         // Standard error goes to `output` too.
    size_t output_limit;       // Bytes kept of each stream; 0 for 1 MiB. The rest is dropped.
    bool keeps_end;            // But for at least as many bytes at its end.
    bool ends_at_limit;        // The program is killed once `output` is incomplete.
    double timeout_s;          // 0 for none.
    const atomic_bool *cancel; // Another thread may set it, to kill the program. May be null.
    struct cores_seat *seat;   // The program is stopped while this is yielded. May be null.
    bool may_stop;             // It is no freeze if one of its own processes is stopped.

    // Its end is noticed at once, a freeze ends it, and a signal's handler cancels it. For a caller
    // that has one thread, and blocks SIGCHLD.
    bool is_timed;
};

struct process {
    pid_t pid; // Also its group. 0 once it has been stopped.
    int lifeline;
};

// `streams` become its standard input, output and error; -1 stands for /dev/null. Safe on any
// thread, and confines the program if that thread uses a sandbox. If it cannot be started, errno
// says why.
bool process_start(struct process *process, const struct process_options *options,
                   const int streams[3], struct error *err);

// True once the program has ended. Waits up to `wait_ms` for that.
bool process_ended(const struct process *process, uint64_t wait_ms);

// Kills what is left of the group, and returns the leader's wait status. Accepts a zeroed process.
int process_stop(struct process *process);

struct process_result {
    int exit_status; // -1 unless it exited.
    int signal;      // What ended it, or 0.
    bool timed_out;
    bool cancelled;
    bool truncated;      // `output` is incomplete.
    bool was_frozen;     // Someone else stopped a part of it or, if it is timed, us.
    uint64_t stopped_ms; // For timing, or frozen with us. It does not count towards the timeout.
    double wall_ns;      // Exact only if it is timed.
    struct text output;
    struct text errors;
};

// Blocks until the program ends. Fails only if it cannot be started. Clear `result` either way.
bool process_run(const struct process_options *options, struct process_result *result,
                 struct error *err);
void process_result_clear(struct process_result *result);

// The folder of the running program, to be freed.
NEVER_NULL char *process_own_folder(void);

// Where PATH finds `program`, or null. A name with a slash is taken from `folder`.
char *process_find(const char *program, const char *folder);
