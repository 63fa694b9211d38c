#include <sys/stat.h>

#include "cli/command.h"
#include "cli/stores/source.h"
#include "schema/store/transfer.h"

static bool is_same_file(const char *one, const char *other)
{
    struct stat a;
    struct stat b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

// With no `target`, only checks that each can be read.
static bool merge_each(const struct arguments *args, struct store *target,
                       struct merge_counts *counts, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < args->operands.count; i++) {
        const char *path = args->operands.items[i];
        if (!is_same_file(path, source_path(args))) {
            struct store *from = store_open(path, STORE_READ, err);
            ok = from && (!target || store_merge(target, from, counts, err));
            store_close(from);
        }
    }
    return ok;
}

static void print_counts(const struct arguments *args, const struct merge_counts *counts)
{
    if (arguments_has(args, "json")) {
        printf("{\"tasks\":%zu,\"trials\":%zu,\"replaced\":%zu,\"kept\":%zu}\n", counts->tasks,
               counts->trials, counts->replaced, counts->kept);
    } else {
        printf("%s: %zu new tasks, %zu new trials, %zu replaced, %zu already there\n",
               source_path(args), counts->tasks, counts->trials, counts->replaced, counts->kept);
    }
}

static bool run(const struct arguments *args, struct error *err)
{
    struct merge_counts counts = {0};
    struct store *target = NULL;
    bool ok = merge_each(args, NULL, NULL, err) &&
              (target = store_open(source_path(args), STORE_WRITE, err)) &&
              store_begin(target, err) && merge_each(args, target, &counts, err) &&
              store_commit(target, err);
    store_close(target);
    if (ok) {
        print_counts(args, &counts);
    }
    return ok;
}

static const struct option options[] = {OPTION_DB, OPTION_JSON, {0}};

const struct command command_merge = {
    .name = "merge",
    .group = GROUP_STORES,
    .usage =
        {
            .operands = "STORE...",
            .min_operands = 1,
            .max_operands = SIZE_MAX,
            .summary = "Add other stores' results to a store.",
            .details =
                "All of them go into the store of --db, or none does. Merging again changes\n"
                "nothing. The others, which may be snapshots, are only read. Of two trials of one\n"
                "configuration, the later audit decides, and else a wrong one stays, then one\n"
                "that was timed in a final, then ok, then slow, and then the later one.",
            .example = "tune merge laptop.db cluster.db --db tune.db",
            .options = options,
        },
    .run = run,
};
