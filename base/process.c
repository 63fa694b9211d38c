#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/close_range.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/sandbox/sandbox.h"

bool lifeline_open(struct lifeline *line)
{
    int ends[2] = {-1, -1};
    bool ok = pipe2(ends, O_CLOEXEC) == 0;
    *line = (struct lifeline){.child_end = ends[0], .parent_end = ends[1]};
    return ok;
}

bool lifeline_attach(const struct lifeline *line, int signal)
{
    int fd = line->child_end;
    return setpgid(0, 0) == 0 && fcntl(fd, F_SETOWN, -getpid()) == 0 &&
           fcntl(fd, F_SETSIG, signal) == 0 && fcntl(fd, F_SETFL, O_ASYNC) == 0 &&
           fcntl(fd, F_SETFD, 0) == 0 && close(line->parent_end) == 0;
}

static bool is_replaced(const char *entry, char *const *additions)
{
    for (; additions && *additions; additions++) {
        if (strncmp(entry, *additions, strcspn(*additions, "=") + 1) == 0) {
            return true;
        }
    }
    return false;
}

// The additions replace earlier entries of the same name. Borrows the strings.
static char **merge_environment(char *const *base, char *const *additions)
{
    char **merged = NULL;
    size_t count = 0;
    for (char *const *entry = base; *entry; entry++) {
        if (!is_replaced(*entry, additions)) {
            *ARRAY_PUSH(merged, count) = *entry;
        }
    }
    for (char *const *added = additions; added && *added; added++) {
        if (!is_replaced(*added, added + 1)) {
            *ARRAY_PUSH(merged, count) = *added;
        }
    }
    return array_grow(merged, count, sizeof *merged);
}

struct launch_plan {
    const struct process_options *options;
    const int *streams;
    char **environment;
    const struct ruleset *ruleset; // Null unless it is to be confined.
    struct lifeline line;
    int failure_pipe[2]; // Carries errno back if the program cannot be started.
};

static bool redirect(const int streams[3])
{
    for (int target = 0; target < 3; target++) {
        int fd = streams[target] >= 0 ? streams[target] : open("/dev/null", O_RDWR | O_CLOEXEC);
        if (fd < 0 || (fd == target ? fcntl(fd, F_SETFD, 0) : dup2(fd, target)) < 0) {
            return false;
        }
    }
    return true;
}

// It keeps none of the descriptors that we inherited, or that a library opened carelessly.
static bool confine(const struct ruleset *ruleset)
{
    return !ruleset ||
           (syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC) == 0 &&
            ruleset_enforce(ruleset));
}

// Runs in the parent's memory, so it makes system calls and nothing else.
static _Noreturn __attribute__((noinline)) void become(const struct launch_plan *plan)
{
    const struct process_options *options = plan->options;
    for (int number = 1; number < NSIG; number++) {
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    }
    if (options->memory_limit) {
        setrlimit(RLIMIT_DATA, &(struct rlimit){options->memory_limit, options->memory_limit});
    }
    if (options->cpus) {
        sched_setaffinity(0, sizeof *options->cpus, options->cpus);
    }
    if (options->niceness) {
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + options->niceness);
    }
    if (confine(plan->ruleset) &&
        lifeline_attach(&plan->line, options->orphan_signal ? options->orphan_signal : SIGKILL) &&
        redirect(plan->streams) && (!options->folder || chdir(options->folder) == 0)) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        execvpe(options->argv[0], options->argv, plan->environment);
    }
    int cause = errno;
    file_write_all(plan->failure_pipe[1], &cause, sizeof cause);
    _exit(127);
}

// posix_spawn() cannot set limits or the lifeline, and fork() would copy a large server's pages.
static pid_t spawn(const struct launch_plan *plan)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t pid = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (pid == 0) {
        become(plan); // NOLINT(clang-analyzer-unix.Vfork)
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return pid;
}

bool process_start(struct process *process, const struct process_options *options,
                   const int streams[3], struct error *err)
{
    struct sandbox_terms terms;
    if (!sandbox_terms(options->argv[0], &terms)) {
        *process = (struct process){0};
        return error_errno(err, "confine '%s'", options->argv[0]);
    }
    char **ours = merge_environment(environ, terms.environment);
    struct launch_plan plan = {options, streams, merge_environment(ours, options->environment),
                               terms.ruleset, .failure_pipe = {-1, -1}};
    free(ours);
    bool ready = lifeline_open(&plan.line) && pipe2(plan.failure_pipe, O_CLOEXEC) == 0;
    pid_t pid = ready ? spawn(&plan) : -1;
    int cause = pid < 0 ? errno : 0;
    free(plan.environment);
    close(plan.line.child_end);
    close(plan.failure_pipe[1]);
    bool started =
        pid > 0 && TEMP_FAILURE_RETRY(read(plan.failure_pipe[0], &cause, sizeof cause)) == 0;
    close(plan.failure_pipe[0]);
    *process = (struct process){.pid = pid > 0 ? pid : 0, .lifeline = plan.line.parent_end};
    if (started) {
        return true;
    }
    if (pid < 0) {
        close(plan.line.parent_end);
    }
    process_stop(process);
    errno = cause;
    return error_errno(err, "run '%s'", options->argv[0]);
}

static bool has_ended(pid_t pid)
{
    siginfo_t info = {0};
    return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

// Where the kernel gives no pidfd, poll() only sleeps.
bool process_ended(const struct process *process, uint64_t wait_ms)
{
    bool ended = has_ended(process->pid);
    if (ended || wait_ms == 0) {
        return ended;
    }
    uint64_t deadline = clock_now_ns() + wait_ms * 1000000;
    struct pollfd end = {(int)syscall(SYS_pidfd_open, process->pid, 0), .events = POLLIN};
    while (!ended && clock_now_ns() < deadline) {
        poll(&end, 1, 1);
        ended = has_ended(process->pid);
    }
    close(end.fd);
    return ended;
}

int process_stop(struct process *process)
{
    int status = 0;
    if (process->pid > 0) {
        kill(-process->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(process->pid, &status, 0));
        close(process->lifeline);
    }
    *process = (struct process){0};
    return status;
}

static char *executable_in(const char *folder, const char *program)
{
    char *path = path_join(folder, program);
    if (file_exists(path) && access(path, X_OK) == 0) {
        return path;
    }
    free(path);
    return NULL;
}

char *process_own_folder(void)
{
    char *self = realpath("/proc/self/exe", NULL);
    char *folder = path_folder(self ? self : "/");
    free(self);
    return folder;
}

char *process_find(const char *program, const char *folder)
{
    if (strchr(program, '/')) {
        return executable_in(folder ? folder : ".", program);
    }
    const char *search = getenv("PATH");
    char *folders = xstrdup(search ? search : "/bin:/usr/bin");
    char *found = NULL;
    for (char *rest = folders; rest && !found;) {
        const char *entry = strsep(&rest, ":");
        found = executable_in(*entry ? entry : ".", program);
    }
    free(folders);
    return found;
}
