#include "search/share.h"

#include <math.h>

// Until it has a time and an outlook, a task outranks all that have both.
static const double FIRST_PRIORITY = 1e100;

// A task that has failed this often without a success waits for the others.
enum {
    MAX_UNTIMED_TRIALS = 32
};

double share_priority(const struct share *task)
{
    double tried = task->trials + task->pending;
    if (task->best_cost == 0) {
        return (task->trials < MAX_UNTIMED_TRIALS ? FIRST_PRIORITY : 0) / (1 + tried);
    }
    if (task->likely_gain == 0) {
        return FIRST_PRIORITY / (1 + tried);
    }
    double saving = task->weight * fabs(task->best_cost) * task->likely_gain;
    return saving / (1 + task->pending) / fmax(task->trial_ms, 1);
}
