#include "worker/helper/job_folders.h"

#include "base/file.h"
#include "worker/cpu/shared_memory.h"

enum {
    MOST_FOLDERS = 32
};

// Takes `folder`, and removes the one that was used longest ago if there are too many.
static void note_use(struct strings *recent, char *folder)
{
    struct strings kept = {0};
    bool is_full = recent->count == MOST_FOLDERS && !strings_contain(recent, folder);
    for (size_t i = 0; i < recent->count; i++) {
        if (i == 0 && is_full) {
            folder_remove(recent->items[i]);
        } else if (strcmp(recent->items[i], folder) != 0) {
            strings_add(&kept, recent->items[i]);
        }
    }
    strings_add_owned(&kept, folder);
    strings_clear(recent);
    *recent = kept;
}

// Forked children get the variables from us, and trials' folders are made in $TMPDIR.
static bool open_sandbox(struct job_folders *folders, const char *folder, struct error *err)
{
    struct sandbox_terms terms;
    struct sandbox *sandbox = sandbox_new(folders->policy, folder);
    sandbox_use(sandbox);
    if (!sandbox_terms(NULL, &terms)) {
        sandbox_use(folders->sandbox);
        sandbox_free(sandbox);
        return error_errno(err, "confine the job");
    }
    for (char *const *entry = terms.environment; *entry; entry++) {
        putenv(*entry);
    }
    sandbox_free(folders->sandbox);
    folders->sandbox = sandbox;
    return true;
}

bool job_folders_use(struct job_folders *folders, const struct digest *workload, struct error *err)
{
    if (!folders->root) {
        return true;
    }
    const struct strings *recent = &folders->recent;
    char *folder = xformat("%s/%.32s", folders->root, digest_hex(workload).text);
    bool is_in_use = recent->count > 0 && strcmp(recent->items[recent->count - 1], folder) == 0;
    bool ok = is_in_use || (folder_make(folder, 0700, err) && open_sandbox(folders, folder, err));
    if (ok && !is_in_use) {
        note_use(&folders->recent, folder);
        shared_memory_keep_in(folder);
    } else {
        free(folder);
    }
    return ok;
}
