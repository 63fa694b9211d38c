#include "worker/gpu/lanes.h"

#include <math.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/machine/cores.h"
#include "worker/measure/group_fork.h"

enum {
    MOST_LANES = 4, // Each has a context and buffers of its own on the device.
    RESTART_MS = 100,
};

// In memory that the lane's process shares.
struct post {
    struct lane lane;
    struct process process;
    struct error failure;
};

struct crew {
    const struct lanes_options *options;
    struct post *posts;
    size_t count;
    sigset_t watched;
    bool is_stopping;
};

static bool start(const struct crew *crew, struct post *post, struct error *err)
{
    struct process process;
    post->lane.start_anew = false;
    pid_t pid = group_fork(&process);
    if (pid == 0) {
        sigprocmask(SIG_UNBLOCK, &crew->watched, NULL);
        struct error failure = {0};
        if (!crew->options->serve(&post->lane, crew->options->context, &failure)) {
            post->failure = failure;
        }
        _exit(0);
    }
    post->process = pid > 0 ? process : (struct process){0};
    return pid > 0 || error_errno(err, "start a process for a device");
}

static bool tend(const struct crew *crew, struct post *post, struct error *err)
{
    if (!post->process.pid || !process_ended(&post->process, 0)) {
        return true;
    }
    int status = process_stop(&post->process);
    if (post->failure.kind) {
        *err = post->failure;
        return false;
    }
    if (crew->is_stopping || !(post->lane.start_anew || WIFSIGNALED(status))) {
        return true;
    }
    clock_sleep_ms(RESTART_MS);
    return start(crew, post, err);
}

static bool watch(struct crew *crew, struct error *err)
{
    for (size_t running = crew->count; running > 0;) {
        int signal = sigwaitinfo(&crew->watched, NULL);
        bool asks_to_stop = signal == SIGTERM || signal == SIGINT;
        crew->is_stopping |= asks_to_stop;
        running = 0;
        for (struct post *post = crew->posts; post < crew->posts + crew->count; post++) {
            if (!tend(crew, post, err)) {
                return false;
            }
            if (asks_to_stop && post->process.pid) {
                kill(post->process.pid, signal);
            }
            running += post->process.pid != 0;
        }
    }
    return true;
}

// Where the server compiles, there is nothing to overlap. Otherwise each lane needs a core.
static size_t usual_lanes(const struct gpu_units *units)
{
    if (!gpu_runner_find(units->items[0].device.backend)->compiles) {
        return 1;
    }
    struct cores *cores = cores_new(&(struct error){0});
    size_t share = cores ? cores_count(cores) / units->count : 1;
    cores_free(cores);
    return (size_t)fmax(1, fmin((double)share, MOST_LANES));
}

bool lanes_run(const struct lanes_options *options, struct error *err)
{
    const struct gpu_units *units = options->units;
    size_t each = options->lanes_each ? options->lanes_each : usual_lanes(units);
    struct crew crew = {options, .count = units->count * each};
    size_t size = crew.count * sizeof *crew.posts;
    crew.posts = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (crew.posts == MAP_FAILED) {
        return error_errno(err, "start %zu lanes", crew.count);
    }
    sigemptyset(&crew.watched);
    sigaddset(&crew.watched, SIGCHLD);
    sigaddset(&crew.watched, SIGTERM);
    sigaddset(&crew.watched, SIGINT);
    sigprocmask(SIG_BLOCK, &crew.watched, NULL);
    bool ok = true;
    for (size_t i = 0; ok && i < crew.count; i++) {
        crew.posts[i].lane = (struct lane){&units->items[i / each], .number = i};
        ok = start(&crew, &crew.posts[i], err);
    }
    ok = ok && watch(&crew, err);
    for (size_t i = 0; i < crew.count; i++) {
        process_stop(&crew.posts[i].process);
    }
    munmap(crew.posts, size);
    return ok;
}
