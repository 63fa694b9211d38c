// Turns a command's configuration into a bundle: fills in its steps and templates, and builds.
#include "toolchain/command/build_step.h"
#include "toolchain/command/tools.h"

struct command_state {
    const struct build_task *task;
    char *stamp; // Null unless it vouches for the tools that the task names.
    struct build_folders folders;
};

// The spec's "compiler" goes by what it prints, so its file vouches for nothing.
static void *create(const struct build_task *task, struct attempt *attempt)
{
    struct command_state *state = xcalloc(1, sizeof *state);
    state->task = task;
    state->stamp = tools_stamp(attempt->spec);
    build_folders_init(&state->folders);
    if (attempt->spec->compiler || !toolchain_confirm(task, attempt)) {
        xstrset(&state->stamp, NULL);
    }
    return state;
}

static void destroy(void *opaque)
{
    struct command_state *state = opaque;
    build_folders_clear(&state->folders);
    free(state->stamp);
    free(state);
}

static bool is_untouched(const void *opaque)
{
    const struct command_state *state = opaque;
    char *stamp = tools_stamp(state->task->problem->spec);
    bool is_same = state->stamp && strcmp(stamp, state->stamp) == 0;
    free(stamp);
    return is_same;
}

static bool pack_shared(void *state, struct attempt *attempt)
{
    const struct build_task *task = ((const struct command_state *)state)->task;
    struct workspace workspace;
    bool ok = workspace_open(&workspace, attempt, task->problem, NULL, true) &&
              workspace_pack_all(&workspace);
    workspace_clear(&workspace);
    return ok;
}

static struct bundle_reading reading_copy(const struct spec_reading *reading)
{
    return (struct bundle_reading){xstrdup(reading->name), xstrdup(reading->pattern)};
}

static struct bundle describe(const struct spec *spec, const struct filling *filling)
{
    const struct spec_command *command = spec->command;
    struct bundle bundle = {
        .run = filling_argv(filling, spec, &command->run),
        .check = filling_argv(filling, spec, &command->check),
        .reset = filling_argv(filling, spec, &command->reset),
        .objective = reading_copy(&spec->goal.objective),
        .maximize = spec->goal.maximize,
        .checksum = reading_copy(&command->checksum),
        .expected = xstrdup(command->expected),
        .board = xstrdup(command->board),
        .all_cores = !spec->threads,
    };
    for (size_t i = 0; i < spec->goal.metric_count; i++) {
        *ARRAY_PUSH(bundle.metrics, bundle.metric_count) = reading_copy(&spec->goal.metrics[i]);
    }
    strings_add_all(&bundle.environment, &filling->environment);
    return bundle;
}

static bool build(void *opaque, struct attempt *attempt, const uint32_t *config,
                  const char *generated)
{
    (void)generated;
    struct command_state *state = opaque;
    struct filling filling = filling_for(state->task->problem, config);
    struct bundle bundle = describe(attempt->spec, &filling);
    struct build_step step;
    bool ok = build_step_run(&step, &state->folders, attempt, state->task, &filling) &&
              workspace_pack_made(&step.workspace, &bundle);
    if (ok) {
        attempt_record(attempt, &bundle.run);
    }
    build_step_close(&step);
    bundle_clear(&bundle);
    filling_clear(&filling);
    return ok;
}

const struct toolchain_ops command_toolchain = {
    .identify = tools_identify,
    .is_untouched = is_untouched,
    .create = create,
    .destroy = destroy,
    .build = build,
    .build_shared = pack_shared,
};
