// Checks each request's token, and hands it to the part that serves it.
#include "base/capacity.h"
#include "daemon/server.h"

static void serve_fetch(struct server *server, struct call *call)
{
    const struct request *request = call_request(call);
    struct reply reply = {0};
    struct error err;
    if (served_files_read(&server->services.served_files, &request->file, request->offset,
                          PROTOCOL_CHUNK, &reply.payload, &reply.file_size, &err)) {
        extracts_touch(&server->extracts, &request->file);
        call_reply(call, &reply);
    } else {
        call_answer(call, &err);
    }
    reply_clear(&reply);
}

// Workers stay connected, so some room is kept from them for clients.
static void serve_poll(struct server *server, const struct grant *grant, struct call *call)
{
    const size_t CLIENT_ROOM = 32;
    size_t peers = listener_capacity(server->services.listener);
    size_t most_workers = peers - (peers / 2 < CLIENT_ROOM ? peers / 2 : CLIENT_ROOM);
    if (!roster_device(server->roster, most_workers - 1) ||
        roster_name(server->roster, call_request(call)->worker.session)) {
        roster_serve_poll(server->roster, grant->name, call);
        return;
    }
    struct error err;
    error_set(&err, ERROR_FAILED,
              "the server has file descriptors for only %zu workers: there, " RAISE_DESCRIPTORS,
              most_workers);
    server->turned_away = true;
    call_turn_away(call, &err);
}

static void serve_workers(const struct roster *roster, struct call *call)
{
    struct reply reply = {0};
    reply.workers = roster_view(roster, &reply.worker_count);
    call_reply(call, &reply);
    free(reply.workers);
}

static void route(struct server *server, const struct grant *grant, struct call *call)
{
    enum request_kind kind = call_request(call)->kind;
    if (kind == REQUEST_POLL) {
        serve_poll(server, grant, call);
    } else if (kind == REQUEST_HEARTBEAT) {
        roster_serve_heartbeat(server->roster, call);
    } else if (kind == REQUEST_FETCH) {
        serve_fetch(server, call);
    } else if (kind == REQUEST_UPLOAD) {
        uploads_serve(&server->uploads, call);
    } else if (kind == REQUEST_SUBMIT) {
        jobs_serve_submit(server->jobs, grant->name, call);
    } else if (kind == REQUEST_WATCH) {
        jobs_serve_watch(server->jobs, call);
    } else if (kind == REQUEST_CANCEL) {
        jobs_serve_cancel(server->jobs, grant, call);
    } else if (kind == REQUEST_JOBS) {
        jobs_serve_list(server->jobs, call);
    } else if (kind == REQUEST_WORKERS) {
        serve_workers(server->roster, call);
    } else if (kind == REQUEST_EXTRACT) {
        extracts_serve(&server->extracts, call);
    } else if (kind == REQUEST_TOKEN_ADD) {
        access_serve_add(&server->access, grant->name, call);
    } else if (kind == REQUEST_TOKEN_LIST) {
        access_serve_list(&server->access, call);
    } else if (kind == REQUEST_TOKEN_REVOKE &&
               access_serve_revoke(&server->access, grant->name, call)) {
        roster_expel(server->roster, call_request(call)->names.items[0]); // It awaits its commit.
    }
}

static enum role least_role(enum request_kind kind)
{
    if (kind == REQUEST_POLL || kind == REQUEST_HEARTBEAT || kind == REQUEST_FETCH) {
        return ROLE_WORKER;
    }
    bool is_about_tokens =
        kind == REQUEST_TOKEN_ADD || kind == REQUEST_TOKEN_REVOKE || kind == REQUEST_TOKEN_LIST;
    return is_about_tokens ? ROLE_ADMIN : ROLE_CLIENT;
}

static void serve_call(struct server *server, struct call *call)
{
    const struct request *request = call_request(call);
    enum role needed = least_role(request->kind);
    const struct grant *grant = access_check(&server->access, request->secret);
    if (!grant) {
        log_debug(server->services.log, "denied a request with an unknown token");
        call_deny(call);
    } else if (grant->role < needed) {
        struct error err;
        error_set(&err, ERROR_FAILED, "token '%s' may not do this: that needs %s token",
                  grant->name, needed == ROLE_ADMIN ? "an admin's" : "a client's or an admin's");
        call_answer(call, &err);
    } else {
        call_trust(call);
        route(server, grant, call);
    }
}

void requests_serve(struct server *server)
{
    enum {
        MOST_AT_ONCE = 256 // Then timers and finished work get their turn.
    };
    struct listener_event event;
    for (size_t served = 0; served < MOST_AT_ONCE; served++) {
        if (server->services.phase == SERVER_CLOSING ||
            !listener_next(server->services.listener, &event)) {
            return;
        }
        if (event.kind == LISTENER_CALL) {
            serve_call(server, event.call);
        } else {
            roster_hang_up(server->roster, event.connection);
            uploads_release(&server->uploads, event.connection);
        }
    }
    uv_async_send(&server->requests);
}
