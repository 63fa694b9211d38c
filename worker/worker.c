#include "worker/worker.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/rng.h"
#include "worker/assignment.h"

enum {
    POLL_TIMEOUT_MS = 3 * PROTOCOL_POLL_MS,
    FIRST_PAUSE_MS = 20,
    LONGEST_PAUSE_MS = 2000,
    LEAVE_TIMEOUT_MS = 1000,
    LEAVE_WITH_REPORT_TIMEOUT_MS = 10000,
};

struct loop {
    struct worker *worker;
    struct request poll; // Holds the last report until the server has answered it.
    uint64_t worked_ms;
    uint64_t pause_ms;  // 0 unless the last poll failed.
    uint64_t complaint; // A hash of the failure that was logged last.
    struct rng rng;
};

void worker_stop(struct worker *worker)
{
    worker->stopping = true;
    link_interrupt(worker->link);
}

static uint64_t idle_time_left(const struct loop *loop, uint64_t at_most_ms)
{
    if (!loop->worker->idle_exit_ms) {
        return at_most_ms;
    }
    uint64_t idled = clock_now_ms() - loop->worked_ms;
    uint64_t left = idled < loop->worker->idle_exit_ms ? loop->worker->idle_exit_ms - idled : 0;
    return left < at_most_ms ? left : at_most_ms;
}

static bool should_leave(const struct loop *loop)
{
    return loop->worker->stopping || !measurer_alive(loop->worker->measurer) ||
           idle_time_left(loop, 1) == 0;
}

// A restarted server may have put a new address there, or its owner a new token.
static bool reread_token(struct worker *worker)
{
    struct token token;
    struct error ignored;
    return file_exists(worker->token_path) && token_read(worker->token_path, &token, &ignored) &&
           link_set_token(worker->link, &token);
}

// The pauses are uneven, so that a farm does not return to its server all at once.
static void back_off(struct loop *loop, const struct error *cause)
{
    struct worker *worker = loop->worker;
    uint64_t complaint = hash_quick(cause->message, strlen(cause->message));
    log_write(&worker->log, complaint == loop->complaint ? LOG_LEVEL_DEBUG : LOG_LEVEL_WARNING,
              "%s; trying again", cause->message);
    loop->complaint = complaint;
    loop->pause_ms = loop->pause_ms ? 2 * loop->pause_ms : FIRST_PAUSE_MS;
    loop->pause_ms = loop->pause_ms < LONGEST_PAUSE_MS ? loop->pause_ms : LONGEST_PAUSE_MS;
    uint64_t pause_ms = loop->pause_ms / 2 + rng_below(&loop->rng, loop->pause_ms / 2);
    link_pause(worker->link, idle_time_left(loop, pause_ms));
    reread_token(worker);
}

static void take_answer(struct loop *loop, const struct reply *reply)
{
    if (loop->pause_ms) {
        log_info(&loop->worker->log, "the server answers again");
    }
    loop->pause_ms = 0;
    loop->complaint = 0;
    report_clear(&loop->poll.report);
    loop->poll.lease = loop->worker->stopping ? 0 : reply->lease;
    if (loop->poll.lease) {
        assignment_carry_out(loop->worker, reply, &loop->poll.report);
        loop->worked_ms = clock_now_ms();
    }
}

static bool poll_once(struct loop *loop, struct error *err)
{
    struct reply reply;
    struct report *report = &loop->poll.report;
    enum link_result result = link_call(loop->worker->link, &loop->poll, &reply,
                                        idle_time_left(loop, POLL_TIMEOUT_MS), err);
    bool unacceptable = result == LINK_REFUSED && err->kind == ERROR_INPUT;
    bool ok = true;
    if (result == LINK_OK) {
        take_answer(loop, &reply);
    } else if (unacceptable && loop->poll.lease && report->kind != REPORT_FAULT) {
        report_clear(report);
        *report = (struct report){.kind = REPORT_FAULT, .message = xstrdup(err->message)};
    } else if (unacceptable || result == LINK_DENIED) {
        ok = reread_token(loop->worker);
    } else if (!should_leave(loop)) {
        back_off(loop, err);
    }
    reply_clear(&reply);
    return ok;
}

// A result is worth waiting for a server that is restarting. A mere farewell is not.
static void leave(struct loop *loop)
{
    struct worker *worker = loop->worker;
    bool has_result = loop->poll.lease && loop->poll.report.kind != REPORT_FAULT;
    uint64_t timeout_ms = has_result ? LEAVE_WITH_REPORT_TIMEOUT_MS : LEAVE_TIMEOUT_MS;
    struct reply reply;
    struct error err;
    loop->poll.worker.leaving = true;
    if (worker->stopping && !has_result) {
        loop->poll.lease = 0; // The order was cut short by the stop, which is nobody's fault.
    }
    link_pause(worker->link, 0); // Spends the interruption, if no call has.
    enum link_result result =
        (has_result ? link_insist : link_call)(worker->link, &loop->poll, &reply, timeout_ms, &err);
    if (result != LINK_OK && has_result) {
        log_warning(&worker->log, "the last result will be measured again: %s", err.message);
    }
    reply_clear(&reply);
}

bool worker_run(struct worker *worker, struct error *err)
{
    uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    worker->artifacts = (struct file_cache){.max_files = 64, .max_bytes = memory / 64};
    worker->inputs = (struct file_cache){.max_files = 512, .max_bytes = memory / 8};
    struct loop loop = {.worker = worker,
                        .poll = {.kind = REQUEST_POLL, .worker = worker->identity},
                        .worked_ms = clock_now_ms(),
                        .rng = {worker->identity.session}};
    bool ok = true;
    while (ok && !should_leave(&loop)) {
        ok = poll_once(&loop, err);
    }
    if (ok && idle_time_left(&loop, 1) == 0) {
        log_info(&worker->log, "leaving, after %g s idle", (double)worker->idle_exit_ms / 1000);
    }
    if (ok) {
        leave(&loop);
    } else {
        err->kind = ERROR_FAILED;
    }
    report_clear(&loop.poll.report);
    file_cache_clear(&worker->artifacts);
    file_cache_clear(&worker->inputs);
    map_clear(&worker->shared_times, free);
    return ok;
}
