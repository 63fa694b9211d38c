#include "tests/support/background.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

struct process background_start(const char *log, const char *format, ...)
{
    char *command = NULL;
    va_list args;
    va_start(args, format);
    ck_assert(vasprintf(&command, format, args) >= 0);
    va_end(args);
    char *line = until_test_ends(xformat("exec %s", (char *)until_test_ends(command)));

    struct error err;
    struct process process;
    int fd = open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    const struct process_options options = {.argv = (char *[]){"sh", "-c", line, NULL}};
    assert_ok(process_start(&process, &options, (int[]){-1, fd, fd}, &err), err);
    close(fd);
    return process;
}

int background_wait(struct process *process)
{
    wait_until(process_ended(process, 100));
    int status = process_stop(process);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
