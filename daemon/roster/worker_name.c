#include "daemon/roster/worker_name.h"

#include <stdio.h>

#include "base/text.h"

char *worker_name_without_lane(const char *name, const char *backend)
{
    const char *unit = strrchr(name, '/');
    int end = 0;
    if (unit && text_starts_with(unit + 1, backend)) {
        sscanf(unit + 1 + strlen(backend), "%*[0-9].%*[0-9]%n", &end);
    }
    return end ? xstrndup(name, (size_t)(strrchr(name, '.') - name)) : xstrdup(name);
}
