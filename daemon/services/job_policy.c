#include "daemon/services/job_policy.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/process.h"

// A launcher makes its folders when first run, but only what exists can be granted.
static void allow_folder(struct sandbox_paths *paths, const char *parent, const char *name)
{
    char *folder = path_join(parent, name);
    folder_make(folder, 0700, &(struct error){0});
    sandbox_paths_add(paths, folder, true);
    free(folder);
}

static void allow_file(struct sandbox_paths *paths, const char *folder, const char *name)
{
    char *path = folder ? path_join(folder, name) : NULL;
    if (path) {
        sandbox_paths_add(paths, path, false);
    }
    free(path);
}

// One of ccache's settings, to be freed, or null.
static char *ask_ccache(char *program, char *setting)
{
    const struct process_options options = {
        .argv = (char *[]){program, "--get-config", setting, NULL}, .timeout_s = 60};
    struct process_result result;
    bool ok = process_run(&options, &result, &(struct error){0}) && result.exit_status == 0;
    size_t length = strcspn(result.output.data, "\n");
    char *value = ok && length ? xstrndup(result.output.data, length) : NULL;
    process_result_clear(&result);
    return value;
}

static void allow_distcc(struct sandbox_paths *paths)
{
    const char *chosen = getenv("DISTCC_DIR");
    const char *home = getenv("HOME");
    char *folder = chosen ? xstrdup(chosen) : home ? path_join(home, ".distcc") : NULL;
    if (folder) {
        allow_folder(paths, folder, "lock");
        allow_folder(paths, folder, "state");
        allow_file(paths, folder, "hosts");
    }
    free(folder);
}

static void allow_ccache(struct sandbox_paths *paths, char *program)
{
    char *cache = ask_ccache(program, "cache_dir");
    char *prefix = ask_ccache(program, "prefix_command");
    if (cache) {
        allow_folder(paths, ".", cache);
    }
    if (prefix && strstr(prefix, "distcc")) {
        allow_distcc(paths);
    }
    allow_file(paths, getenv("HOME"), ".config/ccache");
    allow_file(paths, getenv("XDG_CONFIG_HOME"), "ccache");
    if (getenv("CCACHE_CONFIGPATH")) {
        allow_file(paths, ".", getenv("CCACHE_CONFIGPATH"));
    }
    free(prefix);
    free(cache);
}

static void allow_launcher(struct sandbox_policy *policy, const struct strings *words)
{
    policy->launcher = words->count ? words->items[0] : NULL;
    for (size_t i = 0; i < words->count; i++) {
        char *program = process_find(words->items[i], NULL);
        if (program) {
            sandbox_paths_add(&policy->launcher_paths, program, false);
        }
        if (program && strcmp(path_name(program), "ccache") == 0) {
            allow_ccache(&policy->launcher_paths, program);
        } else if (program && strcmp(path_name(program), "distcc") == 0) {
            allow_distcc(&policy->launcher_paths);
        }
        free(program);
    }
}

// A build's thread opens the lock again each time that it has stood still for timing.
static bool allow_cores_lock(struct sandbox_policy *policy, struct error *err)
{
    struct cores *cores = cores_new(err);
    bool ok = cores != NULL;
    if (ok) {
        sandbox_paths_add(&policy->thread_paths, cores_lock_path(cores), true);
    }
    cores_free(cores);
    return ok;
}

bool job_policy_complete(const struct server_options *options, struct error *err)
{
    struct sandbox_policy *policy = options->policy;
    if (!policy->abi) {
        return true;
    }
    sandbox_policy_hide(policy, options->state);
    allow_launcher(policy, &options->launcher);
    environment_wipe_secrets(&policy->variables);
    return allow_cores_lock(policy, err);
}
