#include "worker/measure/group_fork.h"

#include <signal.h>
#include <unistd.h>

pid_t group_fork(struct process *process)
{
    struct lifeline line;
    if (!lifeline_open(&line)) {
        return -1;
    }
    pid_t pid = fork();
    if (pid == 0) {
        if (!lifeline_attach(&line, SIGKILL)) {
            _exit(1);
        }
        *process = (struct process){.lifeline = line.child_end};
        return 0;
    }
    close(line.child_end);
    if (pid < 0) {
        close(line.parent_end);
        return -1;
    }
    setpgid(pid, pid); // The child does so too, but we may stop it before it gets that far.
    *process = (struct process){pid, line.parent_end};
    return pid;
}
