#include "worker/cpu/cpu_kernel.h"

#include <dlfcn.h>
#include <fenv.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>

#include "base/clock.h"
#include "worker/cpu/cache_flush.h"

struct cpu_kernel {
    void (*call)(void **args);
    void **args;
    struct checker *checker;
    double clock_ns;   // What reading the clock adds to an interval.
    fenv_t float_mode; // The candidate's, which -ffast-math changes on loading. Never ours.
    int *float_flags;
    cache_flusher *flush; // For a cold cache.
};

static double clock_cost_ns(void)
{
    enum {
        GROUPS = 4,
        READS = 16
    };
    double least = INFINITY;
    for (int group = 0; group < GROUPS; group++) {
        uint64_t start = clock_now_ns();
        uint64_t end = start;
        for (int i = 0; i < READS; i++) {
            end = clock_now_ns();
        }
        least = fmin(least, (double)(end - start) / READS);
    }
    return least;
}

// OpenMP reads these when it is loaded, and binds each thread to one of the CPUs that we hold.
static void set_threads(uint32_t threads)
{
    cpu_set_t cpus;
    if (threads == LAUNCH_ALL_CORES) {
        threads = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (uint32_t)CPU_COUNT(&cpus) : 1;
    }
    char count[16];
    snprintf(count, sizeof count, "%u", threads);
    setenv("OMP_NUM_THREADS", count, true);
    setenv("OMP_DYNAMIC", "false", true);
    setenv("OMP_PROC_BIND", threads > 1 ? "true" : "false", true);
    unsetenv("OMP_PLACES");
    unsetenv("OMP_THREAD_LIMIT");
    unsetenv("GOMP_CPU_AFFINITY");
}

static void *open_library(int fd, int flags, const char *what, struct error *err)
{
    char path[32];
    int length = snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    void *library = dlopen(path, flags);
    if (!library) {
        const char *cause = dlerror();
        bool names_path = strncmp(cause, path, length) == 0 && cause[length] == ':';
        error_set(err, ERROR_INPUT, "%s cannot be loaded: %s", what,
                  names_path ? cause + length + 2 : cause);
    }
    return library;
}

void *cpu_library_open(const struct dataset *dataset, int artifact, struct error *err)
{
    for (size_t i = 0; i < dataset->workload.library_count; i++) {
        if (!open_library(dataset->libraries[i], RTLD_LAZY | RTLD_GLOBAL, "a library", err)) {
            return NULL;
        }
    }
    return open_library(artifact, RTLD_NOW, "the built kernel", err);
}

// `library` may be null.
static void *find_entry(void *library, struct error *err)
{
    void *entry = library ? dlsym(library, "tune_call") : NULL;
    if (library && !entry) {
        error_set(err, ERROR_INPUT, "the built kernel does not export tune_call");
    }
    return entry;
}

struct cpu_kernel *cpu_kernel_load(const struct turn *turn, const struct binding *binding,
                                   const struct launch *launch, struct error *err)
{
    const struct workload *workload = &binding->dataset->workload;
    cache_flusher *flush = workload->cold_cache ? cache_flusher_find() : NULL;
    if (workload->cold_cache && !flush) {
        error_set(err, ERROR_INPUT,
                  "this processor cannot flush its caches; set \"cache\": \"hot\"");
        return NULL;
    }
    set_threads(launch->threads);
    void *library = cpu_library_open(turn->plan->dataset, turn->plan->artifact, err);
    void *entry = find_entry(library, err);
    if (!entry) {
        return NULL;
    }
    struct cpu_kernel *kernel = xcalloc(1, sizeof *kernel);
    feclearexcept(FE_ALL_EXCEPT);
    if (turn->plan->rounding) {
        fesetround(turn->plan->rounding);
    }
    kernel->float_flags = &turn->state->float_flags;
    fegetenv(&kernel->float_mode);
    fesetenv(FE_DFL_ENV);
    kernel->call = (void (*)(void **))entry;
    kernel->args = xcalloc(workload->arg_count, sizeof *kernel->args);
    binding_host_args(binding, kernel->args);
    kernel->checker = checker_new(library, binding);
    kernel->clock_ns = clock_cost_ns();
    kernel->flush = flush;
    return kernel;
}

double cpu_kernel_run(const struct cpu_kernel *kernel, size_t calls)
{
    void (*call)(void **) = kernel->call;
    void **args = kernel->args;
    fesetenv(&kernel->float_mode);
    uint64_t start = clock_now_ns();
    for (size_t i = 0; i < calls; i++) {
        call(args);
    }
    uint64_t end = clock_now_ns();
    *kernel->float_flags |= fetestexcept(FE_OVERFLOW | FE_INVALID);
    fesetenv(FE_DFL_ENV);
    return (double)(end - start) - kernel->clock_ns;
}

struct checker *cpu_kernel_checker(const struct cpu_kernel *kernel)
{
    return kernel->checker;
}

void cpu_kernel_evict(const struct cpu_kernel *kernel, const struct buffer *buffer)
{
    kernel->flush(buffer->data, buffer->size);
}
