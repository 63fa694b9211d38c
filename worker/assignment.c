#include "worker/assignment.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/mask.h"
#include "worker/shared_order.h"

enum {
    HEARTBEAT_TIMEOUT_MS = 3000
};

struct assignment {
    struct worker *worker;
    const struct reply *grant;
    const struct order *order; // The grant's, on the shape that is being measured.
    uint64_t spoke_ms;
    bool waiting; // As the server was last told.
};

// False if the server no longer wants the order. A silent one may yet come back for the result.
static bool send_heartbeat(struct assignment *assignment)
{
    struct worker *worker = assignment->worker;
    const struct request request = {.kind = REQUEST_HEARTBEAT,
                                    .worker.session = worker->identity.session,
                                    .lease = assignment->grant->lease,
                                    .waiting = assignment->waiting};
    struct reply reply;
    struct error err;
    enum link_result result = link_call(worker->link, &request, &reply, HEARTBEAT_TIMEOUT_MS, &err);
    if (result != LINK_OK) {
        log_debug(&worker->log, "heartbeat: %s", err.message);
    }
    bool wanted = result == LINK_OK ? reply.lease != 0 : result != LINK_DENIED;
    reply_clear(&reply);
    assignment->spoke_ms = clock_now_ms();
    return wanted;
}

static bool on_progress(void *context, bool waiting)
{
    struct assignment *assignment = context;
    if (waiting && assignment->worker->stopping) {
        return false;
    }
    if (waiting == assignment->waiting &&
        clock_now_ms() - assignment->spoke_ms < PROTOCOL_HEARTBEAT_MS) {
        return true;
    }
    assignment->waiting = waiting;
    return send_heartbeat(assignment);
}

static bool on_chunk(void *context)
{
    struct assignment *assignment = context;
    return !assignment->worker->stopping && on_progress(assignment, false);
}

// The first launch's artifact may have come with the order.
static bool fill_file(struct assignment *assignment, const struct digest *file, int fd,
                      struct error *err)
{
    const struct reply *grant = assignment->grant;
    if (grant->payload.length && digest_equal(file, &grant->order.launches[0].artifact)) {
        return file_write_all(fd, grant->payload.data, grant->payload.length) ||
               error_errno(err, "keep a file from the server");
    }
    log_debug(&assignment->worker->log, "fetching %s", digest_hex(file).text);
    return link_fetch_while(assignment->worker->link, file, fd, on_chunk, assignment, err) ==
               LINK_OK &&
           (on_progress(assignment, false) ||
            error_failed(err, "the server cancelled the measurement"));
}

static struct file_cache *cache_for(const struct assignment *assignment, const struct digest *file)
{
    const struct order *order = assignment->order;
    for (size_t i = 0; i < order->launch_count; i++) {
        if (digest_equal(file, &order->launches[i].artifact)) {
            return &assignment->worker->artifacts;
        }
    }
    return &assignment->worker->inputs;
}

static int open_file(void *context, const struct digest *file, struct error *err)
{
    struct assignment *assignment = context;
    struct file_cache *cache = cache_for(assignment, file);
    if (file_cache_find(cache, file) < 0) {
        int draft = file_cache_draft(err);
        if (draft < 0) {
            return -1;
        }
        if (!fill_file(assignment, file, draft, err)) {
            close(draft);
            return -1;
        }
        file_cache_add(cache, file, draft);
    }
    int fd = fcntl(file_cache_find(cache, file), F_DUPFD_CLOEXEC, 0);
    if (fd < 0) {
        error_set_errno(err, ERROR_FAILED, "open a file from the server");
    }
    return fd;
}

static void measure(void *context, const struct order *order, struct report *out)
{
    struct assignment *assignment = context;
    const struct measurer_host host = {assignment, open_file, on_progress};
    assignment->order = order;
    if (order->launch_count == 0 || !order->workload.backend ||
        order->launch_count != assignment->grant->order.launch_count) {
        *out = (struct report){.kind = REPORT_FAULT,
                               .message = xstrdup("the server asked for no measurement")};
    } else if (!on_progress(assignment, false)) {
        *out = (struct report){.kind = REPORT_FAULT,
                               .message = xstrdup("the server cancelled the measurement")};
    } else {
        measurer_run(assignment->worker->measurer, order, &host, out);
    }
}

void assignment_carry_out(struct worker *worker, const struct reply *grant, struct report *out)
{
    struct assignment assignment = {.worker = worker, .grant = grant, .spoke_ms = clock_now_ms()};
    if (grant->confirm_start) {
        send_heartbeat(&assignment);
    }
    if (grant->order.other_shape_count > 0) {
        shared_order_run(&grant->order, &(struct order_runner){measure, &assignment},
                         &worker->shared_times, out);
    } else {
        measure(&assignment, &grant->order, out);
    }
    mask_environment(&out->message, NULL);
    for (size_t i = 0; i < out->outcome_count; i++) {
        struct outcome *outcome = &out->outcomes[i];
        mask_environment(&outcome->message, NULL);
        outcome_set_message(outcome, outcome->message); // It may have grown too long.
    }
    if (out->kind != REPORT_MEASURED) {
        log_warning(&worker->log, "nothing measured: %s", out->message ? out->message : "");
    } else if (out->outcome_count) {
        log_debug(&worker->log, "measured %zu: %s", out->outcome_count,
                  outcome_status_name(out->outcomes[0].status));
    }
}
