#include "daemon/roster/roster.h"

#include "daemon/jobs/job_run.h"
#include "daemon/requests.h"
#include "daemon/roster/worker_name.h"

struct member *roster_find(const struct server *server, uint64_t session)
{
    const union map_value *value = map_find(&server->members_by_session, &session, sizeof session);
    return value ? value->pointer : NULL;
}

static struct member *admit(struct server *server, const struct grant *grant,
                            const struct worker_identity *identity)
{
    struct member *member = xcalloc(1, sizeof *member);
    member->session = identity->session;
    member->name = xstrdup(identity->name);
    member->token_name = xstrdup(grant->name);
    member->device = device_copy(&identity->device);
    xstrset(&member->device.abi, identity->device.abi ? identity->device.abi : "");
    xstrset(&member->device.features, identity->device.features ? identity->device.features : "");
    member->kind = device_kind(&member->device);
    member->memory_limit = identity->memory_limit;
    *ARRAY_PUSH(server->members, server->member_count) = member;
    map_put(&server->members_by_session, &member->session, sizeof member->session, NULL)->pointer =
        member;
    log_info(server->log, "worker %s joined, with %s", member->name, member->kind);
    return member;
}

static void drop_poll(struct member *member)
{
    if (member->poll) {
        call_drop(member->poll);
        member->poll = NULL;
        member->receipt = NULL;
    }
}

static void remove_member(struct server *server, size_t index)
{
    struct member *member = server->members[index];
    ARRAY_REMOVE(server->members, server->member_count, index);
    map_remove(&server->members_by_session, &member->session, sizeof member->session);
    drop_poll(member);
    device_clear(&member->device);
    free(member->name);
    free(member->token_name);
    free(member->kind);
    free(member);
}

static void dismiss(struct server *server, const struct member *member)
{
    server_notify(server, &(struct event){.kind = EVENT_LEAVE, .id = member->session});
    size_t index = 0;
    while (server->members[index] != member) {
        index++;
    }
    remove_member(server, index);
}

void roster_send(struct member *member, const struct reply *reply)
{
    call_reply(member->poll, reply);
    member->poll = NULL;
}

static void take_report(struct server *server, const struct member *member,
                        const struct request *request)
{
    if (request->report.kind == REPORT_FAULT && request->report.message) {
        log_warning(server->log, "worker %s: %s", member->name, request->report.message);
    }
    server_notify(server, &(struct event){.kind = EVENT_REPORT,
                                          .id = member->session,
                                          .lease = request->lease,
                                          .report = &request->report});
}

// From now on the member's poll may be answered.
static void accept_poll(struct server *server, struct member *member)
{
    if (call_request(member->poll)->worker.leaving) {
        log_info(server->log, "worker %s left", member->name);
        roster_send(member, &(struct reply){0});
        dismiss(server, member);
        return;
    }
    member->polled_at = uv_now(&server->loop);
    char *name = worker_name_without_lane(member->name, member->device.backend);
    const struct worker_traits traits = {name, strcmp(name, member->name) != 0,
                                         member->memory_limit};
    server_notify(server, &(struct event){.kind = EVENT_POLL,
                                          .id = member->session,
                                          .device = member->kind,
                                          .worker = traits});
    free(name);
    if (!member->introduced) {
        member->introduced = true;
        jobs_meet_worker(server, member);
    }
}

// An empty write, which is committed with or after the result that a poll brought.
struct receipt {
    struct server *server;
    uint64_t session;
};

static void take_receipt(void *context, const struct error *err)
{
    struct receipt *receipt = context;
    struct member *member = roster_find(receipt->server, receipt->session);
    if (!err && member && member->receipt == receipt) {
        member->receipt = NULL;
        accept_poll(receipt->server, member);
    }
    free(receipt);
}

// Any answer tells a worker that it may forget its report, so the answer waits for the commit. A
// private server's worker ends with it, and need not wait.
static void accept_once_committed(struct server *server, struct member *member)
{
    if (!call_request(member->poll)->lease || server->options->private_db ||
        storage_backlog(server->storage) == 0) {
        accept_poll(server, member);
        return;
    }
    member->receipt = xmemdup(&(struct receipt){server, member->session}, sizeof *member->receipt);
    storage_write(server->storage,
                  (struct storage_work){storage_do_nothing, take_receipt, member->receipt});
    storage_flush(server->storage);
}

void serve_poll(struct server *server, const struct grant *grant, struct call *call)
{
    const struct request *request = call_request(call);
    struct member *member = roster_find(server, request->worker.session);
    member = member ? member : admit(server, grant, &request->worker);
    member->connection = call_connection(call);
    if (member->poll) {
        server_notify(server, &(struct event){.kind = EVENT_WITHDRAW, .id = member->session});
        drop_poll(member);
    }
    if (request->lease) {
        take_report(server, member, request);
    }
    member->poll = call;
    accept_once_committed(server, member);
}

void serve_heartbeat(struct server *server, const struct grant *grant, struct call *call)
{
    (void)grant;
    const struct request *request = call_request(call);
    uint64_t session = request->worker.session;
    struct member *member = roster_find(server, session);
    if (member) {
        member->connection = call_connection(call);
    }
    server_notify(server, &(struct event){.kind = EVENT_HEARTBEAT,
                                          .id = session,
                                          .lease = request->lease,
                                          .waiting = request->waiting});
    struct worker_view view = {0};
    scheduler_view_worker(server->scheduler, session, &view);
    call_reply(call, &(struct reply){.lease = view.lease == request->lease ? view.lease : 0});
}

void roster_hang_up(struct server *server, uint32_t connection)
{
    for (size_t i = 0; i < server->member_count; i++) {
        struct member *member = server->members[i];
        if (member->connection == connection) {
            server_notify(server, &(struct event){.kind = EVENT_HANG_UP, .id = member->session});
            drop_poll(member);
        }
    }
}

void roster_expel(struct server *server, const char *token_name)
{
    for (size_t i = server->member_count; i-- > 0;) {
        struct member *member = server->members[i];
        if (strcmp(member->token_name, token_name) != 0) {
            continue;
        }
        server_notify(server, &(struct event){.kind = EVENT_WITHDRAW, .id = member->session});
        if (member->poll) {
            call_deny(member->poll);
            member->poll = NULL;
        }
        dismiss(server, member);
    }
}

void roster_tidy(struct server *server)
{
    uint64_t now = uv_now(&server->loop);
    for (size_t i = server->member_count; i-- > 0;) {
        struct member *member = server->members[i];
        struct worker_view view;
        if (member->receipt) {
            continue;
        }
        if (!scheduler_view_worker(server->scheduler, member->session, &view)) {
            log_warning(server->log, "lost worker %s", member->name);
            remove_member(server, i);
        } else if (member->poll && now - member->polled_at >= PROTOCOL_POLL_MS - 1000) {
            server_notify(server, &(struct event){.kind = EVENT_WITHDRAW, .id = member->session});
            roster_send(member, &(struct reply){0});
        }
    }
}

void roster_clear(struct server *server)
{
    while (server->member_count > 0) {
        struct member *member = server->members[server->member_count - 1];
        if (member->poll && !member->receipt && !server->options->private_db) {
            roster_send(member, &(struct reply){0}); // Its last report is safe.
        }
        remove_member(server, server->member_count - 1);
    }
    free(server->members);
    server->members = NULL;
    map_clear(&server->members_by_session, NULL);
}

struct worker_status *roster_view(const struct server *server, size_t *count)
{
    struct worker_status *workers = xcalloc(server->member_count, sizeof *workers);
    *count = 0;
    for (size_t i = 0; i < server->member_count; i++) {
        const struct member *member = server->members[i];
        struct worker_view view;
        if (scheduler_view_worker(server->scheduler, member->session, &view)) {
            workers[(*count)++] = (struct worker_status){
                .name = member->name,
                .device = member->kind,
                .state = view.is_set_aside ? "set aside"
                         : view.waiting    ? "waiting for its device"
                         : view.unsteady   ? "unsteady"
                         : view.lease      ? "measuring"
                                           : "idle",
                .trials = view.trials,
                .pace = view.pace,
                .silent_s = (double)view.silent_ms / 1000,
            };
        }
    }
    return workers;
}

void serve_workers(struct server *server, const struct grant *grant, struct call *call)
{
    (void)grant;
    struct reply reply = {0};
    reply.workers = roster_view(server, &reply.worker_count);
    call_reply(call, &reply);
    free(reply.workers);
}
