#include "results/ship/snapshot.h"
#include "cli/command.h"
#include "cli/stores/source.h"

enum {
    DEFAULT_TOP = 5
};

static bool run(const struct arguments *args, struct error *err)
{
    const char *path = arguments_text(args, "output", "tune.snapshot");
    struct kernel_refs kernels;
    struct store *store = NULL;
    struct snapshot_counts counts;
    bool ok = kernel_refs_read(&kernels, &args->operands, kernel_options(args), err) &&
              (store = source_open(args, kernels.names.items, kernels.names.count, err)) &&
              snapshot_write(path, store, &kernels, arguments_integer(args, "top", DEFAULT_TOP),
                             &counts, err);
    if (ok) {
        fprintf(stderr, "%s: %zu tasks, %zu trials\n", path, counts.tasks, counts.trials);
    }
    kernel_refs_clear(&kernels);
    return ok;
}

static const struct option options[] = {
    {"output", OPTION_TEXT, "FILE", "the snapshot (default: tune.snapshot)"},
    {"top", OPTION_COUNT, "N", "configurations to keep for each task (default: 5)"},
    OPTIONS_SOURCE,
    OPTION_DB,
    OPTION_JOIN,
    {0},
};

const struct command command_snapshot = {
    .name = "snapshot",
    .group = GROUP_STORES,
    .usage =
        {
            .operands = "[SPEC|NAME]...",
            .max_operands = SIZE_MAX,
            .summary = "Write a small, read-only store of winners and runners-up.",
            .details = "Commit it beside the code, and give it to any lookup as --db. The results "
                       "that it\n"
                       "holds already are kept, and an unchanged snapshot is not touched.",
            .example = "tune snapshot --join admin.token --output tune.snapshot",
            .options = options,
        },
    .run = run,
};
