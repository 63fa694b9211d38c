#include "daemon/services/extracts.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/shortage.h"
#include "schema/wire/state_folder.h"
#include "space/spec/secrets.h"

enum {
    KEEP_MS = 60000,
    MOST_KEPT = 64,
};

struct extraction {
    struct server *server;
    struct call *call;
    char *folder;
    char *path;
    struct digest file;
};

// Lookups must work on a full disk too.
static bool make_folder(struct extraction *work, struct error *err)
{
    struct stat status = {0};
    char *store = path_join(work->server->options->state, STATE_STORE);
    stat(store, &status);
    free(store);
    const char *parent = folder_with_room(work->server->work_folder, status.st_size);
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
    struct server *server = work->server;
    struct error err;
    if (failure || !served_files_add_file(&server->served_files, &work->file, work->path, &err)) {
        call_answer(work->call, failure ? failure : &err);
    } else {
        *ARRAY_PUSH(server->extracts, server->extract_count) =
            (struct extract){work->file, uv_now(&server->loop)};
        call_reply(work->call, &(struct reply){.file = work->file});
    }
    if (work->folder) {
        folder_remove(work->folder);
    }
    free(work->folder);
    free(work->path);
    free(work);
}

void serve_extract(struct server *server, const struct grant *grant, struct call *call)
{
    (void)grant;
    struct extraction *work = xcalloc(1, sizeof *work);
    *work = (struct extraction){.server = server, .call = call};
    storage_read(server->storage, (struct storage_work){extract, offer, work});
}

void extracts_touch(struct server *server, const struct digest *file)
{
    for (size_t i = 0; i < server->extract_count; i++) {
        if (digest_equal(&server->extracts[i].file, file)) {
            server->extracts[i].used_at = uv_now(&server->loop);
        }
    }
}

void extracts_expire(struct server *server)
{
    for (size_t i = 0; i < server->extract_count;) {
        uint64_t unused_ms = uv_now(&server->loop) - server->extracts[i].used_at;
        if (unused_ms > KEEP_MS ||
            (server->extract_count > MOST_KEPT && unused_ms > KEEP_MS / 20)) {
            served_files_release(&server->served_files, &server->extracts[i].file);
            ARRAY_REMOVE(server->extracts, server->extract_count, i);
        } else {
            i++;
        }
    }
}
