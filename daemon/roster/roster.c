#include "daemon/roster/roster.h"

#include "daemon/roster/worker_name.h"

struct member {
    uint64_t session;
    char *name;
    char *token_name;
    struct worker_device offer;
    double memory_limit;
    uint32_t connection;
    struct call *poll;       // Parked until there is an order. May be null.
    struct receipt *receipt; // Set while the poll waits for its report to be committed.
    uint64_t polled_at;
    bool has_joined; // `on_join` has been called for it.
};

struct roster {
    struct services *services;
    void (*on_join)(void *context, const char *kind, bool is_first);
    void *context;
    struct member **members;
    size_t member_count;
    struct map by_session;
};

struct roster *roster_new(struct services *services,
                          void (*on_join)(void *context, const char *kind, bool is_first),
                          void *context)
{
    return xmemdup(&(struct roster){services, on_join, .context = context}, sizeof(struct roster));
}

void roster_free(struct roster *roster)
{
    map_clear(&roster->by_session, NULL);
    free(roster->members);
    free(roster);
}

const char *roster_name(const struct roster *roster, uint64_t session)
{
    const struct member *member = find_by_id(&roster->by_session, session);
    return member ? member->name : NULL;
}

const struct worker_device *roster_device(const struct roster *roster, size_t index)
{
    return index < roster->member_count ? &roster->members[index]->offer : NULL;
}

static void notify(struct roster *roster, enum event_kind kind, const struct member *member)
{
    services_notify(roster->services, &(struct event){.kind = kind, .id = member->session});
}

static struct member *admit(struct roster *roster, const char *token_name,
                            const struct worker_identity *identity)
{
    struct member *member = xcalloc(1, sizeof *member);
    member->session = identity->session;
    member->name = xstrdup(identity->name);
    member->token_name = xstrdup(token_name);
    member->offer.device = device_copy(&identity->device);
    xstrset(&member->offer.device.abi, identity->device.abi ? identity->device.abi : "");
    xstrset(&member->offer.device.features,
            identity->device.features ? identity->device.features : "");
    member->offer.kind = device_kind(&member->offer.device);
    member->memory_limit = identity->memory_limit;
    *ARRAY_PUSH(roster->members, roster->member_count) = member;
    map_put(&roster->by_session, &member->session, sizeof member->session, NULL)->pointer = member;
    log_info(roster->services->log, "worker %s joined, with %s", member->name, member->offer.kind);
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

static void remove_member(struct roster *roster, size_t index)
{
    struct member *member = roster->members[index];
    ARRAY_REMOVE(roster->members, roster->member_count, index);
    map_remove(&roster->by_session, &member->session, sizeof member->session);
    drop_poll(member);
    device_clear(&member->offer.device);
    free(member->name);
    free(member->token_name);
    free(member->offer.kind);
    free(member);
}

static void dismiss(struct roster *roster, const struct member *member)
{
    notify(roster, EVENT_LEAVE, member);
    size_t index = 0;
    while (roster->members[index] != member) {
        index++;
    }
    remove_member(roster, index);
}

static void answer_poll(struct member *member, const struct reply *reply)
{
    call_reply(member->poll, reply);
    member->poll = NULL;
}

void roster_send_order(struct roster *roster, uint64_t session, const struct reply *reply)
{
    struct member *member = find_by_id(&roster->by_session, session);
    if (member && member->poll) {
        answer_poll(member, reply);
    }
}

static void announce(struct roster *roster, struct member *newcomer)
{
    bool is_first = true;
    for (size_t i = 0; is_first && i < roster->member_count; i++) {
        const struct member *other = roster->members[i];
        is_first = !other->has_joined || strcmp(other->offer.kind, newcomer->offer.kind) != 0;
    }
    newcomer->has_joined = true;
    roster->on_join(roster->context, newcomer->offer.kind, is_first);
}

static void take_report(struct roster *roster, const struct member *member,
                        const struct request *request)
{
    if (request->report.kind == REPORT_FAULT && request->report.message) {
        log_warning(roster->services->log, "worker %s: %s", member->name, request->report.message);
    }
    services_notify(roster->services,
                    &(struct event){.kind = EVENT_REPORT,
                                    .id = member->session,
                                    .result = {request->lease, &request->report}});
}

// From now on the member's poll may be answered.
static void accept_poll(struct roster *roster, struct member *member)
{
    if (call_request(member->poll)->worker.leaving) {
        log_info(roster->services->log, "worker %s left", member->name);
        answer_poll(member, &(struct reply){0});
        dismiss(roster, member);
        return;
    }
    member->polled_at = uv_now(&roster->services->loop);
    char *name = worker_name_without_lane(member->name, member->offer.device.backend);
    const struct worker_traits traits = {member->offer.kind, name, strcmp(name, member->name) != 0,
                                         member->memory_limit};
    services_notify(roster->services,
                    &(struct event){.kind = EVENT_POLL, .id = member->session, .worker = traits});
    free(name);
    if (!member->has_joined) {
        announce(roster, member);
    }
}

// An empty write, which is committed with or after the result that a poll brought.
struct receipt {
    struct roster *roster;
    uint64_t session;
};

static void take_receipt(void *context, const struct error *err)
{
    struct receipt *receipt = context;
    struct member *member = find_by_id(&receipt->roster->by_session, receipt->session);
    if (!err && member && member->receipt == receipt) {
        member->receipt = NULL;
        accept_poll(receipt->roster, member);
    }
    free(receipt);
}

// Any answer tells a worker that it may forget its report, so the answer waits for the commit. A
// private server's worker ends with it, and need not wait.
static void accept_once_committed(struct roster *roster, struct member *member)
{
    if (!call_request(member->poll)->lease || roster->services->options->private_db ||
        storage_backlog(roster->services->storage) == 0) {
        accept_poll(roster, member);
        return;
    }
    member->receipt = xmemdup(&(struct receipt){roster, member->session}, sizeof *member->receipt);
    storage_write(roster->services->storage,
                  (struct storage_work){NULL, take_receipt, member->receipt});
    storage_flush(roster->services->storage);
}

void roster_serve_poll(struct roster *roster, const char *token_name, struct call *call)
{
    const struct request *request = call_request(call);
    struct member *member = find_by_id(&roster->by_session, request->worker.session);
    member = member ? member : admit(roster, token_name, &request->worker);
    member->connection = call_connection(call);
    if (member->poll) {
        notify(roster, EVENT_WITHDRAW, member);
        drop_poll(member);
    }
    if (request->lease) {
        take_report(roster, member, request);
    }
    member->poll = call;
    accept_once_committed(roster, member);
}

void roster_serve_heartbeat(struct roster *roster, struct call *call)
{
    const struct request *request = call_request(call);
    uint64_t session = request->worker.session;
    struct member *member = find_by_id(&roster->by_session, session);
    if (member) {
        member->connection = call_connection(call);
    }
    services_notify(roster->services,
                    &(struct event){.kind = EVENT_HEARTBEAT,
                                    .id = session,
                                    .heartbeat = {request->lease, request->waiting}});
    struct worker_view view = {0};
    scheduler_view_worker(roster->services->scheduler, session, &view);
    call_reply(call, &(struct reply){.lease = view.lease == request->lease ? view.lease : 0});
}

void roster_hang_up(struct roster *roster, uint32_t connection)
{
    for (size_t i = 0; i < roster->member_count; i++) {
        struct member *member = roster->members[i];
        if (member->connection == connection) {
            notify(roster, EVENT_HANG_UP, member);
            drop_poll(member);
        }
    }
}

void roster_expel(struct roster *roster, const char *token_name)
{
    for (size_t i = roster->member_count; i-- > 0;) {
        struct member *member = roster->members[i];
        if (strcmp(member->token_name, token_name) != 0) {
            continue;
        }
        notify(roster, EVENT_WITHDRAW, member);
        if (member->poll) {
            call_deny(member->poll);
            member->poll = NULL;
        }
        dismiss(roster, member);
    }
}

void roster_tidy(struct roster *roster)
{
    uint64_t now = uv_now(&roster->services->loop);
    for (size_t i = roster->member_count; i-- > 0;) {
        struct member *member = roster->members[i];
        struct worker_view view;
        if (member->receipt) {
            continue;
        }
        if (!scheduler_view_worker(roster->services->scheduler, member->session, &view)) {
            log_warning(roster->services->log, "lost worker %s", member->name);
            remove_member(roster, i);
        } else if (member->poll && now - member->polled_at >= PROTOCOL_POLL_MS - 1000) {
            notify(roster, EVENT_WITHDRAW, member);
            answer_poll(member, &(struct reply){0});
        }
    }
}

void roster_close(struct roster *roster)
{
    while (roster->member_count > 0) {
        struct member *member = roster->members[roster->member_count - 1];
        if (member->poll && !member->receipt && !roster->services->options->private_db) {
            answer_poll(member, &(struct reply){0}); // Its last report is safe.
        }
        remove_member(roster, roster->member_count - 1);
    }
}

struct worker_status *roster_view(const struct roster *roster, size_t *count)
{
    struct worker_status *workers = xcalloc(roster->member_count, sizeof *workers);
    *count = 0;
    for (size_t i = 0; i < roster->member_count; i++) {
        const struct member *member = roster->members[i];
        struct worker_view view;
        if (scheduler_view_worker(roster->services->scheduler, member->session, &view)) {
            workers[(*count)++] = (struct worker_status){
                .name = member->name,
                .device = member->offer.kind,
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
