#include "worker/measure/child.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/freeze.h"
#include "worker/measure/diagnosis.h"
#include "worker/measure/group_fork.h"

bool spawner_claim(const struct spawner *spawner, size_t threads, bool everything,
                   struct cores_claim *claim, struct error *err)
{
    atomic_store(spawner->waiting, true);
    bool claimed = cores_claim_timing(spawner->cores, threads, everything, claim, err);
    atomic_store(spawner->waiting, false);
    freeze_was_continued(); // An earlier freeze is of no account.
    return claimed;
}

bool spawner_claim_device(const struct spawner *spawner, const char *name,
                          struct cores_claim *claim, struct error *err)
{
    atomic_store(spawner->waiting, true);
    bool claimed = cores_claim_gpu(spawner->cores, name, claim, err);
    atomic_store(spawner->waiting, false);
    return claimed;
}

// Nobody reads the pipe while the candidate runs, and once it is full, writes fail without waiting.
pid_t child_fork(struct child *child, struct error *err)
{
    void *state =
        mmap(NULL, sizeof *child->state, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    child->state = state == MAP_FAILED ? NULL : state;
    int output[2] = {-1, -1};
    bool ready = child->state && pipe2(output, O_NONBLOCK | O_CLOEXEC) == 0;
    pid_t pid = ready ? group_fork(&child->process) : -1;
    if (pid < 0) {
        error_set_errno(err, ERROR_FAILED, "start a process for the candidate");
    }
    child->output = output[pid == 0];
    if (pid != 0) {
        close(output[1]);
    }
    return pid;
}

void child_forget_output(const struct child *child)
{
    char chunk[16384];
    while (read(child->output, chunk, sizeof chunk) > 0) {
    }
}

void child_kill(struct child *child)
{
    pid_t group = child->process.pid;
    process_stop(&child->process);
    while (group > 0 && TEMP_FAILURE_RETRY(waitpid(-group, NULL, 0)) > 0) {
    }
}

// Until the child stops or ends. Fails if the worker interrupts, which is how it abandons an order,
// or if we were frozen: being stopped, or put in a freezer, makes sigtimedwait() fail with EINTR.
static bool await(struct child *child, struct child_ending *ending, struct error *err)
{
    const uint64_t GRACE_NS = 1000000000;
    const struct timespec nap = {.tv_nsec = FREEZE_POLL_MS * 1000000L};
    pid_t pid = child->process.pid;
    struct freeze_watch watch = freeze_watch_begin();
    sigset_t changes;
    sigemptyset(&changes);
    sigaddset(&changes, SIGCHLD);
    sigaddset(&changes, HELPER_ABANDON_SIGNAL);
    while (!child->was_frozen &&
           wait4(pid, &ending->status, WNOHANG | WUNTRACED, &ending->usage) == 0) {
        int signal = sigtimedwait(&changes, NULL, &nap);
        if (signal == HELPER_ABANDON_SIGNAL) {
            return error_failed(err, "the measurement was interrupted");
        }
        child->was_frozen = (signal < 0 && errno == EINTR) || freeze_watch_gap_ms(&watch);
        uint64_t deadline_ns = child->state->deadline_ns;
        if (deadline_ns && clock_now_ns() > deadline_ns + GRACE_NS) {
            kill(pid, SIGKILL); // Its timer is gone, as after an exec().
        }
    }
    child->was_frozen |= freeze_was_continued() || freeze_watch_gap_ms(&watch);
    return !child->was_frozen || error_failed(err, FREEZE_MESSAGE);
}

// The candidate could have written over them.
static void take_metrics(const struct child_state *state, struct outcome *out)
{
    char *metrics = xstrndup(state->metrics, sizeof state->metrics - 1);
    if (*metrics && metrics_check(metrics, &(struct error){0})) {
        xstrset(&out->metrics, metrics);
    }
    free(metrics);
}

enum child_result child_await(struct child *child, struct outcome *out, struct error *err)
{
    struct child_ending ending = {
        .state = child->state, .binding = &child->binding, .output = child->output};
    bool changed = await(child, &ending, err);
    bool is_stopped = changed && WIFSTOPPED(ending.status);
    if (is_stopped && child->state->phase == PHASE_RESTING) {
        take_metrics(child->state, out);
        return CHILD_RESTS;
    }
    if (!is_stopped || child->state->phase != PHASE_FAILED) {
        child->was_frozen |= is_stopped;
        child_kill(child); // Otherwise it is a lasting child that could not load a candidate.
    }
    if (!changed || !diagnose_child(&ending, out, err)) {
        return CHILD_FAULT;
    }
    child->was_stalled = out->status == OUTCOME_SLOW && diagnosis_finds_stall(&ending);
    return CHILD_FAILED;
}

enum child_result child_resume(struct child *child, struct outcome *out, struct error *err)
{
    kill(-child->process.pid, SIGCONT);
    return child_await(child, out, err);
}

struct turn_result child_turn_result(const struct child *child, enum child_result result)
{
    const struct child_state *state = child->state;
    if (result != CHILD_RESTS) {
        return (struct turn_result){.was_stalled = child->was_stalled};
    }
    return (struct turn_result){state->lap,         state->race, state->time_varies,
                                state->float_flags, false,       state->check_ns};
}

void child_clear(struct child *child)
{
    child_kill(child);
    if (child->state) {
        munmap(child->state, sizeof *child->state);
        close(child->output);
    }
    binding_clear(&child->binding);
    *child = (struct child){0};
}

// Kills and reaps a batch of our children, whose own then become ours. False if it finds none.
static bool kill_children(void)
{
    char list[4096] = "";
    int fd = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
    char *next = read(fd, list, sizeof list - 1) > 0 ? list : NULL;
    close(fd);
    bool found = false;
    // A space follows each number that is whole.
    for (pid_t pid; next && (pid = (pid_t)strtol(next, &next, 10)) > 0 && *next == ' ';) {
        found |= kill(pid, SIGKILL) == 0 && TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0)) == pid;
    }
    return found;
}

void spawner_kill_strays(void)
{
    while (waitpid(-1, NULL, WNOHANG) >= 0 && kill_children()) {
    }
}
