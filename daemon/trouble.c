// What the server does when its disk, its store or its descriptors fail it.
#include "base/capacity.h"
#include "daemon/server.h"
#include "daemon/services/state.h"
#include "schema/records/shortage.h"

enum {
    WARN_MS = 60000,
    LONGEST_BACKLOG = 20000, // Uncommitted trials.
};

static void note_trouble(struct server *server, char *trouble)
{
    if (trouble && !server->services.trouble && !server->services.options->private_db) {
        log_error(server->services.log, "work is paused, waiting for %s", trouble);
    } else if (!trouble && server->services.trouble) {
        log_info(server->services.log, "work goes on");
    }
    free(server->services.trouble);
    server->services.trouble = trouble;
}

// Someone is waiting at a terminal, so a private server waits only for what may pass, such as a
// full disk, and only until its job is cancelled.
static void give_up_if_private(struct server *server, const struct error *cause)
{
    bool cancelled = jobs_count(server->jobs) > 0 && jobs_is_cancelled(server->jobs, 0);
    if (cause && server->services.options->private_db && !server->failure &&
        (cause->kind == ERROR_INPUT || cancelled)) {
        server->failure = xformat("results can no longer be stored: %s", cause->message);
        server->services.phase = SERVER_DRAINING;
    }
}

static void give_up_if_store_is_lost(struct server *server)
{
    const struct error *loss = storage_loss(server->services.storage);
    if (loss && !server->failure) {
        server->failure = xformat("%s, so the server has stopped", loss->message);
        server->services.phase = SERVER_DRAINING;
        server->drain_until = 0;
    }
}

void pause_or_resume(struct server *server)
{
    const struct error *cause = storage_trouble(server->services.storage);
    give_up_if_private(server, cause);
    give_up_if_store_is_lost(server);
    state_tend_reserve(&server->services);
    note_trouble(server,
                 disk_is_full(server->services.work_folder, LEAST_FREE_BYTES)
                     ? xformat("room in '%s': the disk is full", server->services.options->state)
                 : cause ? xformat("the store to accept writes again: %s", cause->message)
                         : NULL);
    bool paused = server->services.trouble || server->services.phase != SERVER_SERVING ||
                  storage_backlog(server->services.storage) > LONGEST_BACKLOG;
    if (paused != server->services.paused) {
        server->services.paused = paused;
        services_notify(&server->services,
                        &(struct event){.kind = paused ? EVENT_PAUSE : EVENT_RESUME});
    }
}

void warn_of_descriptors(struct server *server, uint64_t now)
{
    if (now >= server->warn_at &&
        (server->turned_away || listener_is_full(server->services.listener))) {
        log_warning(server->services.log,
                    "there are file descriptors for only %zu connections, so others must "
                    "wait: " RAISE_DESCRIPTORS,
                    listener_capacity(server->services.listener));
        server->warn_at = now + WARN_MS;
        server->turned_away = false;
    }
}
