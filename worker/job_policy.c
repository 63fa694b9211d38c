#include "worker/job_policy.h"

#include <glob.h>

#include "base/file.h"
#include "worker/command/command.h"
#include "worker/usage.h"

// On any worker, since a command may use a GPU too.
static void allow_gpus(struct sandbox_policy *policy)
{
    glob_t found;
    if (glob("/dev/{nvidia*,nvhost*,nvmap,nvgpu,dri,kfd,dxg,accel,mali*,kgsl*,galcore}", GLOB_BRACE,
             NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            sandbox_paths_add(&policy->paths, found.gl_pathv[i], true);
        }
        globfree(&found);
    }
}

// A token may be used where the server wrote it, beside all of the server's other secrets.
static void hide_token(struct sandbox_policy *policy, const char *path)
{
    char *real = realpath(path, NULL);
    char *folder = path_folder(real ? real : path);
    char *key = path_join(folder, "server.key");
    sandbox_policy_hide(policy, path);
    if (file_exists(key)) {
        sandbox_policy_hide(policy, folder);
    }
    free(key);
    free(folder);
    free(real);
}

bool job_policy_read(struct sandbox_policy *out, const struct arguments *args,
                     const struct log *log, struct error *err)
{
    if (!sandbox_policy_read(out, worker_program.name, args, log, err)) {
        return false;
    }
    hide_token(out, arguments_text(args, "join", NULL));
    allow_gpus(out);
    if (arguments_has(args, "board")) {
        sandbox_paths_add(&out->paths, "/dev/bus/usb", true); // Where flashers find debug probes.
    }
    out->port = *command_port() == '/' ? xstrdup(command_port()) : NULL;
    return true;
}
