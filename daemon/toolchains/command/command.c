// Turns a command's configuration into a parcel: fills in its steps and templates, and builds.
#include "base/file.h"
#include "daemon/toolchains/command/workspace.h"
#include "daemon/toolchains/cpu/compiler.h"
#include "daemon/toolchains/generator.h"
#include "daemon/toolchains/ops.h"

static bool speaks(const char *language)
{
    return strcmp(language, "command") == 0;
}

// Not every program is safe to ask for its --version, so its contents stand for that.
static bool add_identity(const char *program, struct strings *identities, struct error *err)
{
    char *path = process_find(program, NULL);
    struct digest digest;
    bool ok = path ? digest_of_file(path, &digest, err)
                   : error_failed(err, "'%s' is not installed, or not on PATH", program);
    if (ok) {
        strings_add_owned(identities,
                          xformat("%s %.8s", path_name(program), digest_hex(&digest).text));
    }
    free(path);
    return ok;
}

// The project's own programs are in the version, and a knob's are not known here.
static bool is_installed_tool(const struct spec *spec, const struct strings *argv)
{
    if (argv->count == 0 || strchr(argv->items[0], '{')) {
        return false;
    }
    char *own = path_join(spec->folder, argv->items[0]);
    bool is_own = strchr(argv->items[0], '/') || file_exists(own);
    free(own);
    return argv->items[0][0] == '/' || !is_own;
}

static char *identify(const struct spec *spec, const struct device *device, struct error *err)
{
    (void)device;
    const struct spec_command *command = spec->command;
    struct strings identities = {0};
    bool ok = !is_installed_tool(spec, &command->build) ||
              add_identity(command->build.items[0], &identities, err) || error_wrap(err, "build");
    if (ok && spec->compiler) {
        char *version = compiler_version(&(struct compiler){.program = spec->compiler}, spec, err);
        if ((ok = version != NULL)) {
            strings_add_owned(&identities, version);
        }
    }
    if (!command->board && is_installed_tool(spec, &command->run)) {
        add_identity(command->run.items[0], &identities,
                     &(struct error){0}); // A worker may have it.
    }
    char *identity = ok ? strings_join(&identities, ", ") : NULL;
    strings_clear(&identities);
    return identity;
}

static void *create(const struct build_task *task, struct job *job)
{
    (void)job;
    return xmemdup(task, sizeof *task);
}

static bool pack_shared(void *state, struct job *job)
{
    const struct build_task *task = state;
    struct workspace workspace;
    bool ok =
        workspace_open(&workspace, job, task->problem, true) && workspace_pack_all(&workspace);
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
        char *path = path_join(spec->folder, step->items[0]);
        script_add_interpreter(path, &argv);
        free(path);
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

static struct parcel describe(const struct spec *spec, const struct filling *filling)
{
    const struct spec_command *command = spec->command;
    struct parcel parcel = {
        .run = fill_argv(spec, &command->run, filling),
        .check = fill_argv(spec, &command->check, filling),
        .reset = fill_argv(spec, &command->reset, filling),
        .objective = {xstrdup(command->objective.name), xstrdup(command->objective.pattern)},
        .maximize = command->maximize,
        .checksum = {xstrdup(command->checksum.name), xstrdup(command->checksum.pattern)},
        .expected = xstrdup(command->expected),
        .board = xstrdup(command->board),
        .all_cores = !spec->uses_threads,
    };
    for (size_t i = 0; i < command->environment.count; i++) {
        strings_add_owned(&parcel.environment,
                          text_fill(command->environment.items[i], &filling->values));
    }
    if (command->board) {
        strings_add_owned(&parcel.environment, xformat("BOARD=%s", command->board));
    }
    return parcel;
}

static bool run_build(const struct workspace *workspace, const struct build_task *task,
                      const struct parcel *parcel, const struct filling *filling)
{
    struct job *job = workspace->job;
    struct strings argv = fill_argv(job->spec, &job->spec->command->build, filling);
    struct strings environment = {0};
    // make cannot see that a knob has changed, and would keep any stale file that was copied here.
    strings_add(&environment, "MAKEFLAGS=B");
    strings_add_owned(&environment, xformat("TUNE_ABI=%s", task->device->abi));
    strings_add_all(&environment, &parcel->environment);
    job->workplace = workspace->folder;
    job->environment = &environment;
    job_record(job, &argv);
    bool ok = job_run_tool(job, &argv);
    text_add(&job->out->output, ok ? "" : parcel_advice(job->out->output.data));
    job->workplace = NULL;
    job->environment = NULL;
    strings_clear(&environment);
    strings_clear(&argv);
    return ok;
}

static bool build(void *state, struct job *job, const uint32_t *config, const char *generated)
{
    (void)generated;
    const struct build_task *task = state;
    bool builds = job->spec->command->build.count > 0;
    struct filling filling = filling_for(task->problem, config);
    struct parcel parcel = describe(job->spec, &filling);
    struct workspace workspace;
    bool ok = workspace_open(&workspace, job, task->problem, builds) &&
              workspace_render(&workspace, &filling.values) &&
              (!builds || run_build(&workspace, task, &parcel, &filling)) &&
              workspace_pack_made(&workspace, &parcel);
    if (ok) {
        job_record(job, &parcel.run);
    }
    workspace_clear(&workspace);
    parcel_clear(&parcel);
    strings_clear(&filling.values);
    strings_clear(&filling.nulls);
    return ok;
}

const struct toolchain_ops command_toolchain = {
    .backend = "cpu",
    .speaks = speaks,
    .identify = identify,
    .create = create,
    .destroy = free,
    .build = build,
    .build_shared = pack_shared,
};
