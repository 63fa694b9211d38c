#include "worker/gpu/gpu_programs.h"

#include <dlfcn.h>
#include <unistd.h>

#include "base/file.h"
#include "worker/cpu/cpu_kernel.h"

enum {
    MOST_KEPT = 64 // Enough for a few shapes' finalists, and for calibration runs.
};

const struct gpu_program *gpu_programs_recall(struct gpu_programs *programs,
                                              const struct launch *launch)
{
    const struct digest wanted = launch_digest(launch);
    for (size_t i = 0; i < programs->count; i++) {
        const struct gpu_program found = programs->items[i];
        if (digest_equal(&found.launch, &wanted)) {
            ARRAY_REMOVE(programs->items, programs->count, i);
            *ARRAY_PUSH(programs->items, programs->count) = found;
            return &programs->items[programs->count - 1];
        }
    }
    return NULL;
}

// A library that stays loaded, as some in C++ do, would answer to the next file with its number.
static void unload(const struct gpu *gpu, const struct gpu_program *loaded)
{
    gpu->ops->unload(gpu->driver, loaded->program);
    if (loaded->check) {
        dlclose(loaded->check);
    }
    char *path = xformat("/proc/self/fd/%d", loaded->check_file);
    if (loaded->check_file >= 0 && !dlopen(path, RTLD_NOW | RTLD_NOLOAD)) {
        close(loaded->check_file);
    }
    free(path);
}

static bool load_check(const struct gpu_programs *programs, const struct text *library,
                       struct gpu_program *out, struct error *err)
{
    out->check_file = file_in_memory(library->data, library->length);
    return (out->check_file >= 0 || error_errno(err, "load the check")) &&
           (out->check = cpu_library_open(programs->libraries, out->check_file, err));
}

const struct gpu_program *gpu_programs_load(struct gpu_programs *programs,
                                            const struct launch *launch, int artifact,
                                            struct gpu_calls calls, struct error *err)
{
    if (programs->count == MOST_KEPT) {
        unload(programs->gpu, &programs->items[0]);
        ARRAY_REMOVE(programs->items, programs->count, 0);
    }
    struct text library = {0};
    struct gpu_program loaded = {launch_digest(launch),
                                 gpu_load(programs->gpu, artifact, calls, &library, err),
                                 .check_file = -1};
    bool ok = loaded.program && (!library.length || load_check(programs, &library, &loaded, err));
    text_clear(&library);
    if (ok) {
        *ARRAY_PUSH(programs->items, programs->count) = loaded;
    } else if (loaded.program) {
        unload(programs->gpu, &loaded);
    }
    return ok ? &programs->items[programs->count - 1] : NULL;
}
