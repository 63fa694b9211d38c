// Turns a command's configuration into a bundle: fills in its steps and templates, and builds.
#include "base/file.h"
#include "toolchain/command/tools.h"
#include "toolchain/command/workspace.h"
#include "toolchain/generator.h"
#include "toolchain/ops.h"

struct command_state {
    const struct build_task *task;
    char *stamp; // Null unless it vouches for the tools that the task names.
};

// The spec's "compiler" goes by what it prints, so its file vouches for nothing.
static void *create(const struct build_task *task, struct attempt *attempt)
{
    struct command_state state = {task, tools_stamp(attempt->spec)};
    if (attempt->spec->compiler || !toolchain_confirm(task, attempt)) {
        xstrset(&state.stamp, NULL);
    }
    return xmemdup(&state, sizeof state);
}

static void destroy(void *state)
{
    free(((struct command_state *)state)->stamp);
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
    bool ok =
        workspace_open(&workspace, attempt, task->problem, true) && workspace_pack_all(&workspace);
    workspace_clear(&workspace);
    return ok;
}

// What goes in place of each "{NAME}".
struct filling {
    struct strings values; // "NAME=value".
    struct strings nulls;  // "{NAME}" for each knob that is null.
};

static struct filling filling_for(const struct problem *problem, const uint32_t *config)
{
    struct filling filling = {0};
    const struct space *space = problem->space;
    toolchain_values(space, &problem->shape, config, &filling.values);
    for (size_t i = 0; i < space_knob_count(space); i++) {
        const char *name = space_knob_name(space, i);
        char *word = space_choice_word(space, i, config[i]);
        if (strcmp(word, "null") == 0) {
            strings_add_owned(&filling.nulls, xformat("{%s}", name));
        }
        strings_add_owned(&filling.values, xformat("%s=%s", name, word)); // For a compound one.
        free(word);
    }
    if (problem->spec->command->board) {
        strings_add_owned(&filling.values, xformat("BOARD=%s", problem->spec->command->board));
    }
    return filling;
}

// An argument stays one argument, whatever a knob puts in it.
static struct strings fill_argv(const struct spec *spec, const struct strings *step,
                                const struct filling *filling)
{
    struct strings argv = {0};
    if (step->count > 0 && step->items[0][0] != '/') {
        script_add_interpreter(spec, step->items[0], &argv);
    }
    for (size_t i = 0; i < step->count; i++) {
        char *word = text_fill(step->items[i], &filling->values);
        bool is_flag = step == &spec->command->build && *step->items[i];
        if (*word || i == 0 || (!is_flag && !strings_contain(&filling->nulls, step->items[i]))) {
            strings_add(&argv, word);
        }
        free(word);
    }
    return argv;
}

static struct bundle_reading reading_copy(const struct spec_reading *reading)
{
    return (struct bundle_reading){xstrdup(reading->name), xstrdup(reading->pattern)};
}

static struct bundle describe(const struct spec *spec, const struct filling *filling)
{
    const struct spec_command *command = spec->command;
    struct bundle bundle = {
        .run = fill_argv(spec, &command->run, filling),
        .check = fill_argv(spec, &command->check, filling),
        .reset = fill_argv(spec, &command->reset, filling),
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
    for (size_t i = 0; i < command->environment.count; i++) {
        strings_add_owned(&bundle.environment,
                          text_fill(command->environment.items[i], &filling->values));
    }
    if (command->board) {
        strings_add_owned(&bundle.environment, xformat("BOARD=%s", command->board));
    }
    return bundle;
}

static bool run_build(const struct workspace *workspace, const struct build_task *task,
                      const struct bundle *bundle, const struct filling *filling)
{
    struct attempt *attempt = workspace->attempt;
    struct strings argv = fill_argv(attempt->spec, &attempt->spec->command->build, filling);
    struct strings environment = {0};
    // make cannot see that a knob has changed, and would keep any stale file that was copied here.
    strings_add(&environment, "MAKEFLAGS=B");
    strings_add_owned(&environment, xformat("TUNE_ABI=%s", task->device->abi));
    strings_add_all(&environment, &bundle->environment);
    attempt->workplace = workspace->folder;
    attempt->environment = &environment;
    attempt_record(attempt, &argv);
    bool ok = attempt_run_tool(attempt, &argv);
    text_add(&attempt->out->output, ok ? "" : bundle_advice(attempt->out->output.data));
    attempt->workplace = NULL;
    attempt->environment = NULL;
    strings_clear(&environment);
    strings_clear(&argv);
    return ok;
}

static bool build(void *state, struct attempt *attempt, const uint32_t *config,
                  const char *generated)
{
    (void)generated;
    const struct build_task *task = ((const struct command_state *)state)->task;
    bool builds = attempt->spec->command->build.count > 0;
    struct filling filling = filling_for(task->problem, config);
    struct bundle bundle = describe(attempt->spec, &filling);
    struct workspace workspace;
    bool ok = workspace_open(&workspace, attempt, task->problem, builds) &&
              workspace_render(&workspace, &filling.values) &&
              (!builds || run_build(&workspace, task, &bundle, &filling)) &&
              workspace_pack_made(&workspace, &bundle);
    if (ok) {
        attempt_record(attempt, &bundle.run);
    }
    workspace_clear(&workspace);
    bundle_clear(&bundle);
    strings_clear(&filling.values);
    strings_clear(&filling.nulls);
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
