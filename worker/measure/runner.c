#include "worker/measure/runner.h"

static const struct runner_ops *const runners[] = {
    &cpu_runner,
};

const struct runner_ops *runner_find(const char *backend)
{
    for (size_t i = 0; i < COUNT_OF(runners); i++) {
        if (strcmp(runners[i]->backend, backend) == 0) {
            return runners[i];
        }
    }
    return NULL;
}
