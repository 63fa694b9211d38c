#include "daemon/services/extracts.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "schema/records/shortage.h"
#include "schema/wire/state_folder.h"
#include "space/spec/secrets.h"

enum {
    KEEP_MS = 60000,
    MOST_KEPT = 64,
};

struct extract {
    struct digest file; // Among the served files.
    uint64_t used_at;
};

struct extraction {
    struct extracts *extracts;
    struct call *call;
    char *folder;
    char *path;
    struct digest file;
};

// Lookups must work on a full disk too.
static bool make_folder(struct extraction *work, struct error *err)
{
    struct stat status = {0};
    char *store = path_join(work->extracts->services->options->state, STATE_STORE);
    stat(store, &status);
    free(store);
    const char *parent = folder_with_room(work->extracts->services->work_folder, status.st_size);
    char *folder = path_join(parent, "tune-extract-XXXXXX");
    if (!mkdtemp(folder)) {
        free(folder);
        return error_errno(err, "make a folder in '%s'", parent);
    }
    work->folder = folder;
    work->path = path_join(folder, STATE_STORE);
    return true;
}

static void redact_task(void *redaction, struct task_record *task)
{
    redaction_set(redaction, task->spec);
    task->spec = ((struct redaction *)redaction)->public_document;
}

// Earlier releases stored messages as they came.
static void redact_trial(void *redaction, struct trial_record *trial)
{
    trial->outcome.message = redaction_mask(redaction, trial->outcome.message);
}

static bool extract(struct store *store, void *context, struct error *err)
{
    struct extraction *work = context;
    const struct strings *kernels = &call_request(work->call)->names;
    struct redaction redaction = {0};
    const struct extract_editor editor = {redact_task, redact_trial, &redaction};
    bool ok = make_folder(work, err) &&
              store_extract(store, kernels->items, kernels->count, work->path, &editor, err) &&
              digest_of_file(work->path, &work->file, err);
    redaction_clear(&redaction);
    return ok;
}

static void offer(void *context, const struct error *failure)
{
    struct extraction *work = context;
    struct extracts *extracts = work->extracts;
    struct error err;
    if (failure ||
        !served_files_add_file(&extracts->services->served_files, &work->file, work->path, &err)) {
        call_answer(work->call, failure ? failure : &err);
    } else {
        *ARRAY_PUSH(extracts->items, extracts->count) =
            (struct extract){work->file, uv_now(&extracts->services->loop)};
        call_reply(work->call, &(struct reply){.file = work->file});
    }
    if (work->folder) {
        folder_remove(work->folder);
    }
    free(work->folder);
    free(work->path);
    free(work);
}

void extracts_serve(struct extracts *extracts, struct call *call)
{
    struct extraction *work = xcalloc(1, sizeof *work);
    *work = (struct extraction){.extracts = extracts, .call = call};
    storage_read(extracts->services->storage, (struct storage_work){extract, offer, work});
}

void extracts_touch(struct extracts *extracts, const struct digest *file)
{
    for (size_t i = 0; i < extracts->count; i++) {
        if (digest_equal(&extracts->items[i].file, file)) {
            extracts->items[i].used_at = uv_now(&extracts->services->loop);
        }
    }
}

void extracts_expire(struct extracts *extracts)
{
    for (size_t i = 0; i < extracts->count;) {
        uint64_t unused_ms = uv_now(&extracts->services->loop) - extracts->items[i].used_at;
        if (unused_ms > KEEP_MS || (extracts->count > MOST_KEPT && unused_ms > KEEP_MS / 20)) {
            served_files_release(&extracts->services->served_files, &extracts->items[i].file);
            ARRAY_REMOVE(extracts->items, extracts->count, i);
        } else {
            i++;
        }
    }
}
