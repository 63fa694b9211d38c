// What the server does about a worker that the scheduler has found faulty.
#pragma once

#include "daemon/tasks/task_run.h"

// For ACTION_SET_ASIDE and ACTION_DOUBT_FAILURES: marks its stored trials to be measured again.
void act_distrust(struct task_run *task, const struct action *action);
