#include "toolchain/command/build_step.h"

#include <sys/stat.h>

#include "base/file.h"
#include "space/spec/makefile.h"

struct build_folder {
    char *root;
    char *settings;
};

void build_folders_init(struct build_folders *folders)
{
    *folders = (struct build_folders){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void build_folders_clear(struct build_folders *folders)
{
    for (size_t i = 0; i < folders->idle_count; i++) {
        free(folders->idle[i].root);
        free(folders->idle[i].settings);
    }
    free(folders->idle);
    pthread_mutex_destroy(&folders->lock);
}

// Best is one that last built with the same settings. Its root is null if there is none.
static struct build_folder take_folder(struct build_folders *folders, const char *settings)
{
    struct build_folder taken = {0};
    pthread_mutex_lock(&folders->lock);
    size_t best = 0;
    for (size_t i = 0; i < folders->idle_count; i++) {
        best = folders->idle[i].settings && strcmp(folders->idle[i].settings, settings) == 0 ? i
                                                                                             : best;
    }
    if (folders->idle_count > 0) {
        taken = folders->idle[best];
        ARRAY_REMOVE(folders->idle, folders->idle_count, best);
    }
    pthread_mutex_unlock(&folders->lock);
    return taken;
}

// make cannot see that a knob has changed, and would keep any stale file that was copied here.
static bool run(const struct workspace *workspace, const struct build_task *task,
                const struct strings *argv, const struct filling *filling, bool remakes_all)
{
    struct attempt *attempt = workspace->attempt;
    struct strings environment = {0};
    strings_add(&environment, remakes_all ? "MAKEFLAGS=B" : "MAKEFLAGS=");
    strings_format(&environment, "TUNE_ABI=%s", task->device->abi);
    strings_add_all(&environment, &filling->environment);
    attempt->workplace = workspace->folder;
    attempt->environment = &environment;
    attempt_record(attempt, argv);
    bool ok = attempt_run_tool(attempt, argv);
    text_add(&attempt->out->output, ok ? "" : bundle_advice(attempt->out->output.data));
    attempt->workplace = NULL;
    attempt->environment = NULL;
    strings_clear(&environment);
    return ok;
}

static bool build_afresh(struct build_step *step, struct attempt *attempt,
                         const struct build_task *task, const struct strings *argv,
                         const struct filling *filling)
{
    char *root = step->folders ? xformat("%s.files", attempt->folder) : NULL;
    bool ok = workspace_open(&step->workspace, attempt, task->problem, root, argv->count > 0) &&
              workspace_render(&step->workspace, &filling->values, &(bool){false}) &&
              (argv->count == 0 || run(&step->workspace, task, argv, filling, true));
    free(root);
    return ok;
}

// A build that changes no output, though what it was given has changed, may have missed that. It is
// then no longer `trusted`.
static bool build_again(struct build_step *step, const struct build_task *task,
                        const struct strings *argv, const struct filling *filling,
                        bool has_other_settings, bool *trusted)
{
    const struct workspace *workspace = &step->workspace;
    char *before = workspace_stamp_outputs(workspace);
    bool has_changed = has_other_settings;
    bool remakes_all = has_other_settings && makefile_is_run_by(argv);
    bool ok = workspace_render(workspace, &filling->values, &has_changed) &&
              run(workspace, task, argv, filling, remakes_all);
    char *after = workspace_stamp_outputs(workspace);
    *trusted = !ok || !has_changed || strcmp(before, after) != 0;
    free(after);
    free(before);
    return ok;
}

bool build_step_run(struct build_step *step, struct build_folders *folders, struct attempt *attempt,
                    const struct build_task *task, const struct filling *filling)
{
    const struct spec_command *steps = attempt->spec->steps;
    *step = (struct build_step){.folders = steps->is_incremental ? folders : NULL};
    struct strings argv = filling_argv(filling, attempt->spec, &steps->build);
    struct strings words = {0};
    strings_add_all(&words, &filling->environment);
    strings_add_all(&words, &argv);
    char *settings = strings_command_line(&words);
    struct build_folder last =
        step->folders ? take_folder(folders, settings) : (struct build_folder){0};
    bool trusted = false;
    bool ok = last.root &&
              workspace_open(&step->workspace, attempt, task->problem, last.root, false) &&
              build_again(step, task, &argv, filling,
                          !last.settings || strcmp(last.settings, settings) != 0, &trusted);
    if (!trusted) {
        if (last.root) {
            folder_remove(last.root);
        }
        workspace_clear(&step->workspace);
        ok =
            attempt->out->status == BUILD_DONE && build_afresh(step, attempt, task, &argv, filling);
    }
    step->settings = ok ? xstrdup(settings) : NULL;
    free(last.root);
    free(last.settings);
    free(settings);
    strings_clear(&words);
    strings_clear(&argv);
    return ok;
}

// A build that was killed may have left half a file, with a new date.
void build_step_close(struct build_step *step)
{
    const struct workspace *workspace = &step->workspace;
    struct build_folders *folders = workspace->root ? step->folders : NULL;
    if (folders && (step->settings || workspace->attempt->out->status == BUILD_ERROR)) {
        pthread_mutex_lock(&folders->lock);
        *ARRAY_PUSH(folders->idle, folders->idle_count) =
            (struct build_folder){xstrdup(workspace->root), xstrdup(step->settings)};
        pthread_mutex_unlock(&folders->lock);
    } else if (folders) {
        folder_remove(workspace->root);
    }
    free(step->settings);
    workspace_clear(&step->workspace);
}

bool build_step_make_objects(struct build_step *step, struct build_folders *folders,
                             struct attempt *attempt, const struct build_task *task,
                             const uint32_t *config, struct strings *objects)
{
    const struct spec_command *steps = attempt->spec->steps;
    *step = (struct build_step){0};
    if (!steps) {
        return true;
    }
    struct filling filling = filling_for(task->problem, config);
    bool ok = build_step_run(step, folders, attempt, task, &filling) &&
              workspace_check_outputs(&step->workspace);
    for (size_t i = 0; ok && i < steps->outputs.count; i++) {
        strings_add_owned(objects, path_join(step->workspace.folder, steps->outputs.items[i]));
    }
    filling_clear(&filling);
    return ok;
}
