#include "base/freeze.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

enum {
    POLL_NS = FREEZE_POLL_MS * 1000000,
    LONGEST_GAP_MS = 4 * FREEZE_POLL_MS,
    SCAN_COST_RATIO = 300,
    MOST_PROC_BYTES = 1 << 20,
};

// Unlike the monotonic clock, this one runs while the machine is suspended.
static uint64_t now_ns(void)
{
    return clock_read_ns(CLOCK_BOOTTIME);
}

// To be freed. Empty if the thread has ended.
static char *read_thread_file(pid_t pid, pid_t thread, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", pid, thread, name);
    struct text text = {0};
    file_read_system(path, MOST_PROC_BYTES, &text);
    return text_take(&text);
}

// It is the second figure.
uint64_t thread_queued_ns(void)
{
    char *figures = read_thread_file(getpid(), gettid(), "schedstat");
    uint64_t ns = strtoull(strchrnul(figures, ' '), NULL, 10);
    free(figures);
    return ns;
}

struct freeze_watch freeze_watch_begin(void)
{
    uint64_t queued = thread_queued_ns();
    uint64_t now = now_ns();
    return (struct freeze_watch){now, queued, now, now + POLL_NS};
}

// On a busy machine we may be kept waiting for as long, but the program runs meanwhile.
uint64_t freeze_watch_gap_ms(struct freeze_watch *watch)
{
    uint64_t before_ns = watch->polled_ns;
    watch->polled_ns = now_ns();
    if (watch->polled_ns - watch->queued_at_ns < POLL_NS) {
        return 0;
    }
    uint64_t queued = thread_queued_ns();
    int64_t gap_ms =
        (int64_t)(watch->polled_ns - before_ns - (queued - watch->queued_ns)) / 1000000;
    watch->queued_ns = queued;
    watch->queued_at_ns = watch->polled_ns;
    return gap_ms > LONGEST_GAP_MS ? (uint64_t)gap_ms : 0;
}

// The state follows the program's name, which may itself hold brackets.
static bool is_stopped(pid_t pid)
{
    char *status = read_thread_file(pid, pid, "stat");
    const char *state = strrchr(status, ')');
    bool stopped = state && text_starts_with(state, ") T");
    free(status);
    return stopped;
}

static void add_children(pid_t pid, pid_t **list, size_t *count)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    DIR *threads = opendir(path);
    for (const struct dirent *entry; threads && (entry = readdir(threads));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        char *children = thread > 0 ? read_thread_file(pid, thread, "children") : NULL;
        char *next = children;
        for (pid_t child; next && (child = (pid_t)strtol(next, &next, 10)) > 0;) {
            *ARRAY_PUSH(*list, *count) = child;
        }
        free(children);
    }
    if (threads) {
        closedir(threads);
    }
}

bool freeze_finds_stopped(pid_t root)
{
    pid_t *tree = NULL;
    size_t count = 0;
    *ARRAY_PUSH(tree, count) = root;
    size_t seen = 0;
    while (seen < count && !is_stopped(tree[seen])) {
        add_children(tree[seen++], &tree, &count);
    }
    free(tree);
    return seen < count;
}

bool freeze_watch_finds_stopped(struct freeze_watch *watch, pid_t root)
{
    if (now_ns() < watch->next_scan_ns) {
        return false;
    }
    uint64_t spent_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
    bool found = freeze_finds_stopped(root);
    spent_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID) - spent_ns;
    watch->next_scan_ns = now_ns() + SCAN_COST_RATIO * spent_ns;
    return found;
}

bool freeze_was_continued(void)
{
    sigset_t continued;
    sigemptyset(&continued);
    sigaddset(&continued, SIGCONT);
    sigprocmask(SIG_BLOCK, &continued, NULL);
    return sigtimedwait(&continued, NULL, &(struct timespec){0}) == SIGCONT;
}
