#include "worker/command/checksums.h"

#include <ctype.h>
#include <strings.h>

#include "base/rng.h"

enum {
    MOST_WORKLOADS = 256,
    MOST_WRONG = 4096,
};

static void checksums_free(void *pointer)
{
    struct checksums *checksums = pointer;
    free(checksums->expected);
    map_clear(&checksums->wrong, NULL);
    free(checksums);
}

struct checksums *checksums_of(struct map *all, const struct digest *workload)
{
    if (all->count >= MOST_WORKLOADS && !map_find(all, workload, sizeof *workload)) {
        map_clear(all, checksums_free);
    }
    union map_value *slot = map_put(all, workload, sizeof *workload, NULL);
    if (!slot->pointer) {
        slot->pointer = xcalloc(1, sizeof(struct checksums));
    }
    return slot->pointer;
}

void checksums_judge(struct checksums *checksums, const char *name, const char *got,
                     const struct digest *launch, struct outcome *out)
{
    if (strcasecmp(got, checksums->expected) == 0) {
        return;
    }
    if (checksums->wrong.count >= MOST_WRONG) {
        map_clear(&checksums->wrong, NULL);
    }
    bool is_new;
    union map_value *first = map_put(&checksums->wrong, got, strlen(got), &is_new);
    uint64_t who = hash_quick(launch, sizeof *launch);
    first->number = is_new ? who : first->number;
    out->dissents = first->number != who;
    out->status = OUTCOME_WRONG;
    char *message = xformat("%s: got %.200s, expected %.200s", name, got, checksums->expected);
    outcome_set_message(out, message);
    free(message);
}

struct fingerprint checksums_fingerprint(const struct checksums *checksums)
{
    struct fingerprint print = {.inputs = checksums->expected != NULL};
    for (const char *at = checksums->expected; at && *at; at++) {
        print.exact = rng_mix(print.exact + (uint64_t)tolower((unsigned char)*at));
    }
    return print;
}
