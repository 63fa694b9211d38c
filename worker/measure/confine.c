#include "worker/measure/confine.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/sandbox/sandbox.h"

// Handlers can find these no other way. They are set once, in a child.
static int cores_lock;
static struct child_state *fault_child_state;

static bool is_kept(int fd, const int *kept)
{
    while (*kept >= 0 && *kept != fd) {
        kept++;
    }
    return *kept >= 0;
}

void confine_descriptors(const int *kept)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder) {
        return;
    }
    for (struct dirent *entry; (entry = readdir(folder));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (fd > STDERR_FILENO && !is_kept(fd, kept) && fd != dirfd(folder)) {
            close(fd);
        }
    }
    closedir(folder);
}

void confine_helper(int keep, int keep_too)
{
    confine_descriptors((int[]){keep, keep_too, -1});
    for (int number = 1; number < NSIG; number++) {
        // A service manager sends SIGTERM to every process, and the worker finishes its trial
        // first.
        signal(number, number == SIGTERM ? SIG_IGN : SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    __fpurge(stdout);
    setvbuf(stdout, xcalloc(BUFSIZ, 1), _IOLBF, BUFSIZ);
    int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    if (nothing > STDERR_FILENO) {
        close(nothing);
    }
}

// Registered last, so that a candidate's exit() runs none of the worker's handlers.
static void exit_at_once(int status, void *unused)
{
    (void)unused;
    fflush(stdout);
    _exit(status);
}

static void lower_limit(int resource, double bytes)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && bytes < (double)limit.rlim_cur) {
        setrlimit(resource, &(struct rlimit){(rlim_t)bytes, (rlim_t)bytes});
    }
}

// What the candidate forks may leave the process group, and must not keep the machine's cores.
static void confine_offspring(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(cores_lock);
    cores_lock = -1;
}

bool confine_child(int output, int lock, double data_bytes)
{
    cores_lock = lock;
    lower_limit(RLIMIT_DATA, data_bytes);
    lower_limit(RLIMIT_FSIZE, data_bytes);
    prctl(PR_SET_PDEATHSIG, SIGKILL); // In case the candidate closes the lifeline.
    signal(SIGHUP, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    return sandbox_enter(false) && sigprocmask(SIG_SETMASK, &none, NULL) == 0 &&
           on_exit(exit_at_once, NULL) == 0 && pthread_atfork(NULL, NULL, confine_offspring) == 0 &&
           dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0;
}

static void note_fault(int number, siginfo_t *info, void *context)
{
    (void)context;
    fault_child_state->fault_address = (uintptr_t)info->si_addr;
    fault_child_state->was_denied = errno == EACCES;
    fault_child_state->signal = number;
    _exit(1);
}

void confine_record_faults(struct child_state *state)
{
    enum {
        HANDLER_STACK_SIZE = 64 << 10
    };
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    fault_child_state = state;
    state->stack_top = (uintptr_t)__builtin_frame_address(0);
    const stack_t stack = {.ss_sp = xrealloc(NULL, HANDLER_STACK_SIZE, 1),
                           .ss_size = HANDLER_STACK_SIZE};
    sigaltstack(&stack, NULL);
    const struct sigaction action = {.sa_sigaction = note_fault,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        sigaction(faults[i], &action, NULL);
    }
    errno = 0;
}
