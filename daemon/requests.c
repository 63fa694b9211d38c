#include "daemon/requests.h"

#include "base/capacity.h"
#include "daemon/services/extracts.h"
#include "daemon/jobs/job_run.h"
#include "daemon/roster/roster.h"
#include "daemon/services/upload_cache.h"
#include "daemon/services/uploads.h"

void call_answer(struct call *call, const struct error *err)
{
    call_reply(call, &(struct reply){.error = err ? (char *)err->message : NULL,
                                     .error_kind = err ? err->kind : ERROR_NONE});
}

void call_deny(struct call *call)
{
    call_reply(call,
               &(struct reply){.error = "the server does not know this token, or has revoked it",
                               .error_kind = ERROR_FAILED,
                               .denied = true});
}

static void serve_fetch(struct server *server, const struct grant *grant, struct call *call)
{
    (void)grant;
    const struct request *request = call_request(call);
    struct reply reply = {0};
    struct error err;
    if (served_files_read(&server->served_files, &request->file, request->offset, PROTOCOL_CHUNK,
                          &reply.payload, &reply.file_size, &err)) {
        extracts_touch(server, &request->file);
        call_reply(call, &reply);
    } else {
        call_answer(call, &err);
    }
    reply_clear(&reply);
}

// Workers stay connected, so some room is kept from them for clients.
static void serve_poll_if_room(struct server *server, const struct grant *grant, struct call *call)
{
    const size_t CLIENT_ROOM = 32;
    size_t peers = listener_capacity(server->listener);
    size_t most_workers = peers - (peers / 2 < CLIENT_ROOM ? peers / 2 : CLIENT_ROOM);
    if (server->member_count < most_workers ||
        roster_find(server, call_request(call)->worker.session)) {
        serve_poll(server, grant, call);
        return;
    }
    struct error err;
    error_set(&err, ERROR_FAILED,
              "the server has file descriptors for only %zu workers: there, " RAISE_DESCRIPTORS,
              most_workers);
    server->turned_away = true;
    call_turn_away(call, &err);
}

static const struct service {
    enum role least_role;
    void (*serve)(struct server *server, const struct grant *grant, struct call *call);
} services[REQUEST_KIND_COUNT] = {
    [REQUEST_POLL] = {ROLE_WORKER, serve_poll_if_room},
    [REQUEST_HEARTBEAT] = {ROLE_WORKER, serve_heartbeat},
    [REQUEST_FETCH] = {ROLE_WORKER, serve_fetch},
    [REQUEST_UPLOAD] = {ROLE_CLIENT, serve_upload},
    [REQUEST_SUBMIT] = {ROLE_CLIENT, serve_submit},
    [REQUEST_WATCH] = {ROLE_CLIENT, serve_watch},
    [REQUEST_CANCEL] = {ROLE_CLIENT, serve_cancel},
    [REQUEST_JOBS] = {ROLE_CLIENT, serve_jobs},
    [REQUEST_WORKERS] = {ROLE_CLIENT, serve_workers},
    [REQUEST_EXTRACT] = {ROLE_CLIENT, serve_extract},
    [REQUEST_TOKEN_ADD] = {ROLE_ADMIN, serve_token_add},
    [REQUEST_TOKEN_REVOKE] = {ROLE_ADMIN, serve_token_revoke},
    [REQUEST_TOKEN_LIST] = {ROLE_ADMIN, serve_token_list},
};

static void serve_call(struct server *server, struct call *call)
{
    const struct request *request = call_request(call);
    const struct service *service = &services[request->kind];
    const struct grant *grant = access_check(server, request->secret);
    if (!grant) {
        log_debug(server->log, "denied a request with an unknown token");
        call_deny(call);
    } else if (grant->role < service->least_role) {
        struct error err;
        error_set(&err, ERROR_FAILED, "token '%s' may not do this: it takes %s token", grant->name,
                  service->least_role == ROLE_ADMIN ? "an admin's" : "a client's or an admin's");
        call_answer(call, &err);
    } else {
        call_trust(call);
        service->serve(server, grant, call);
    }
}

void requests_serve(struct server *server)
{
    enum {
        MOST_AT_ONCE = 256 // Then timers and finished work get their turn.
    };
    struct listener_event event;
    for (size_t served = 0; served < MOST_AT_ONCE; served++) {
        if (server->phase == SERVER_CLOSING || !listener_next(server->listener, &event)) {
            return;
        }
        if (event.kind == LISTENER_CALL) {
            serve_call(server, event.call);
        } else {
            roster_hang_up(server, event.connection);
            upload_cache_forget(server, event.connection);
        }
    }
    uv_async_send(&server->mail);
}
