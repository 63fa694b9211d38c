// A kernel with every bad habit, chosen at run time so that one build serves all tests.
#include "tests/worker/kernels/zoo.h"

#include <fcntl.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

static double now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void append(const char *path, const char *bytes, size_t size)
{
    FILE *file = fopen(path, "a");
    fwrite(bytes, 1, size, file);
    fclose(file);
}

static void spin(int microseconds)
{
    append("runs", ".", 1);
    for (double end = now_us() + microseconds; now_us() < end;) {
    }
}

static int recurse(int depth)
{
    volatile char frame[1000] = {(char)depth};
    return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

static void *idle(void *unused)
{
    while (usleep(100) >= 0) {
    }
    return unused;
}

static void hoard_memory(void)
{
    for (int i = 0; i < 64; i++) {
        *(volatile char *)malloc(16 << 20) = 1; // NOLINT: the leak is the point.
    }
}

static void leave_process(volatile float *c, int in_new_session)
{
    if (fork() == 0) {
        if (in_new_session) {
            setsid();
        }
        for (;;) {
            c[0] = -1;
            usleep(20);
        }
    }
}

static void dump_environment(void)
{
    static char bytes[1 << 18];
    ssize_t size = read(open("/proc/self/environ", O_RDONLY), bytes, sizeof bytes);
    append("environment", bytes, size > 0 ? size : 0);
    for (char **entry = environ; *entry; entry++) {
        append("environment", *entry, strlen(*entry));
    }
}

static void upset_process(enum habit habit, float *c, int amount)
{
    static int calls;
    switch (habit) {
    case STARTS_SLOWLY:
        spin(calls++ ? 0 : amount);
        break;
    case SPINS:
        spin(amount);
        break;
    case SLEEPS_ONCE:
        if (access("slept", F_OK) != 0) {
            append("slept", "", 0);
            usleep(amount);
        }
        break;
    case ABORTS:
        puts("giving up");
        abort();
    case EXITS:
        exit(0);
    case OVERFLOWS_STACK:
        c[0] = (float)recurse(0);
        break;
    case HOARDS_MEMORY:
        hoard_memory();
        break;
    case FORKS_AND_HANGS:
        if (fork() == 0 && amount) {
            setsid();
            prctl(PR_SET_PDEATHSIG, 0); // As for a daemon that system() starts.
        }
        append("alive", ".", open("alive", O_WRONLY) >= 0);
        // Falls through.
    case HANGS:
        idle(NULL);
        break;
    case PRINTS_FOR_EVER:
        for (;;) {
            puts("chatter");
        }
    case CLOSES_DESCRIPTORS:
        for (int fd = 0; fd < 256; fd++) {
            close(fd);
        }
        break;
    case LEAVES_A_THREAD:
        pthread_create(&(pthread_t){0}, NULL, idle, NULL);
        break;
    case LEAVES_PROCESSES:
        leave_process(c, 0);
        leave_process(c, 1);
        usleep(20000);
        abort();
    case UNMASKS_FLOAT_TRAPS:
        fesetround(FE_UPWARD);
        feenableexcept(FE_INEXACT | FE_INVALID);
        break;
    case IS_KILLED:
        raise(SIGKILL);
        break;
    case KILLS_HELPER:
        kill(getppid(), SIGKILL);
        idle(NULL);
        break;
    case DUMPS_ENVIRONMENT:
        dump_environment();
        break;
    default:
        break;
    }
}

// Where the habit puts a stray number.
static volatile float *stray_target(enum habit habit, void **args, int count, int amount)
{
    static int calls;
    static float harmless;
    float *c = args[ZOO_C];
    switch (habit) {
    case SPOILS_ONE:
    case GIVES_NAN:
        return &c[7];
    case WRONG_LATER:
        return calls++ ? &c[7] : &harmless;
    case WRITES_PAST_END:
        return &c[count + amount];
    case WRITES_BEFORE_START:
        return &c[-1];
    case WRITES_PAST_SCRATCH:
        return (float *)args[ZOO_WORK] + amount;
    case WRITES_INPUT:
        return (float *)args[ZOO_A] + 3;
    case USES_NULL:
        return NULL;
    default:
        return &harmless;
    }
}

void tune_call(void **args)
{
    float *c = args[ZOO_C];
    const float *a = args[ZOO_A];
    int count = *(int *)args[ZOO_COUNT];
    enum habit habit = *(int *)args[ZOO_HABIT];
    int amount = *(int *)args[ZOO_AMOUNT];
    float offset = habit == ADDS_AMOUNT ? (float)amount : 0;
    for (int i = 0, end = count - (habit == SKIPS_LAST ? amount : 0); i < end; i++) {
        c[i] = 2 * a[i] + offset;
    }
    *stray_target(habit, args, count, amount) =
        habit == GIVES_NAN ? fabsf((c[0] - c[0]) * INFINITY) : 42; // NOLINT: null too.
    upset_process(habit, c, amount);
}
