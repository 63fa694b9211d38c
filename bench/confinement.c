// What confining a farm's jobs adds to a trial. Each step is timed with and without a sandbox, in
// turns. The programs are `true`, so that little else is in the times.
//   bench-confinement [OPTION...]      with tune-server's options for grants
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"
#include "base/sandbox/sandbox.h"
#include "base/sandbox/sandbox_call.h"
#include "schema/records/outcome.h"

enum {
    REPEATS = 1000
};

struct bench {
    struct sandbox_policy policy;
    char *folder;
    struct sandbox *workers; // A worker keeps one for as long as the workload stays the same.
    bool turn;
};

static bool run_program(struct error *err)
{
    struct process process;
    const struct process_options options = {.argv = (char *[]){"/bin/true", NULL}};
    bool ok = process_start(&process, &options, (int[]){-1, -1, -1}, err) &&
              waitid(P_PID, process.pid, &(siginfo_t){0}, WEXITED | WNOWAIT) == 0;
    return ok && (process_stop(&process) == 0 || error_failed(err, "/bin/true failed"));
}

static bool compile_and_link(void *context, struct error *err)
{
    (void)context;
    bool compiled = run_program(err);
    return compiled && run_program(err);
}

static bool build(struct bench *bench, bool confined, struct error *err)
{
    return confined ? sandbox_call(&bench->policy, bench->folder, compile_and_link, NULL, err)
                    : compile_and_link(NULL, err);
}

// The folder's name differs each time, so that nothing is kept from the call before.
static bool build_for_another_job(struct bench *bench, bool confined, struct error *err)
{
    bench->turn ^= confined;
    char *folder = path_join(bench->folder, bench->turn ? "." : "./.");
    bool ok = confined ? sandbox_call(&bench->policy, folder, compile_and_link, NULL, err)
                       : compile_and_link(NULL, err);
    free(folder);
    return ok;
}

static bool fork_kernel(struct bench *bench, bool confined, struct error *err)
{
    int status = -1;
    sandbox_use(confined ? bench->workers : NULL);
    pid_t pid = sandbox_terms(NULL, &(struct sandbox_terms){0}) ? fork() : -1;
    if (pid == 0) {
        _exit(!sandbox_enter(false));
    }
    sandbox_use(NULL);
    return (pid > 0 && waitpid(pid, &status, 0) == pid && status == 0) ||
           error_failed(err, "the child failed");
}

static bool run_command(struct bench *bench, bool confined, struct error *err)
{
    sandbox_use(confined ? bench->workers : NULL);
    bool ok = run_program(err);
    sandbox_use(NULL);
    return ok;
}

static const struct step {
    const char *name;
    bool (*take)(struct bench *bench, bool confined, struct error *err);
} steps[] = {
    {"worker, a kernel's process", fork_kernel},
    {"server, a build of two programs", build},
    {"the same, after another job's", build_for_another_job},
    {"worker, a command's run", run_command},
};

// The lower quartile, since other work on the machine only ever adds time.
static bool report(struct bench *bench, const struct step *step, double *added_ms,
                   struct error *err)
{
    double ms[2][REPEATS];
    for (size_t i = 0; i < (size_t)2 * REPEATS; i++) {
        uint64_t start = clock_now_ns();
        if (!step->take(bench, i % 2, err)) {
            return false;
        }
        ms[i % 2][i / 2] = (double)(clock_now_ns() - start) / 1e6;
    }
    double plain = quantile(ms[0], REPEATS, 0.25);
    *added_ms = quantile(ms[1], REPEATS, 0.25) - plain;
    printf("%-32s %.3f ms, and %.3f ms more when confined\n", step->name, plain, *added_ms);
    return true;
}

static bool run(const struct arguments *args, struct error *err)
{
    struct bench bench = {0};
    double added_ms[COUNT_OF(steps)];
    bool ok = sandbox_policy_read(&bench.policy, "bench", args, &(struct log){0}, err) &&
              (bench.policy.abi || error_input(err, "there is nothing to measure")) &&
              (bench.folder = folder_make_scratch("tune-bench", err));
    bench.workers = ok ? sandbox_new(&bench.policy, bench.folder) : NULL;
    for (size_t i = 0; ok && i < COUNT_OF(steps); i++) {
        ok = report(&bench, &steps[i], &added_ms[i], err);
    }
    if (ok) {
        printf("confinement adds %.3f ms to a kernel's trial, or %.3f ms where jobs alternate\n",
               added_ms[0] + added_ms[1], added_ms[0] + added_ms[2]);
    }
    if (bench.folder) {
        folder_remove(bench.folder);
    }
    sandbox_free(bench.workers);
    sandbox_policy_clear(&bench.policy);
    free(bench.folder);
    return ok;
}

int main(int argc, char **argv)
{
    (void)argc;
    static const struct option options[] = {SANDBOX_OPTIONS, {0}};
    static const struct usage usage = {.summary = "Times what confinement adds to a trial.",
                                       .example = "bench-confinement",
                                       .options = options};
    return program_run("bench-confinement", &usage, argv + 1, run);
}
