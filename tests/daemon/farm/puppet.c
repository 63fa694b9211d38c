#include "tests/daemon/farm/puppet.h"

struct puppet puppet_new(const char *name)
{
    struct error err;
    struct token token;
    assert_ok(token_read("state/worker.token", &token, &err), err);
    struct puppet puppet = {.link = link_new(&token),
                            .poll.worker = {token_new_nonce(), .name = xstrdup(name)}};
    device_probe_cpu(&puppet.poll.worker.device);
    return puppet;
}

void puppet_free(struct puppet *puppet)
{
    link_free(puppet->link);
    request_clear(&puppet->poll);
    reply_clear(&puppet->grant);
}

void puppet_hang_up(struct puppet *puppet)
{
    const struct token token = *link_token(puppet->link);
    link_free(puppet->link);
    puppet->link = link_new(&token);
}

enum link_result puppet_poll(struct puppet *puppet, uint64_t timeout_ms)
{
    struct error err;
    reply_clear(&puppet->grant);
    return link_call(puppet->link, &puppet->poll, &puppet->grant, timeout_ms, &err);
}

void puppet_measure(struct puppet *puppet, double time_ns)
{
    struct report *report = &puppet->poll.report;
    report_clear(report);
    puppet->poll.lease = puppet->grant.lease;
    while (report->outcome_count < puppet->grant.order.launch_count) {
        *ARRAY_PUSH(report->outcomes, report->outcome_count) = (struct outcome){
            .time_ns = time_ns, .samples = {time_ns}, .sample_count = 1, .wall_ms = 1};
    }
}

static bool holds_trial(struct puppet *puppet, double other_ns)
{
    if (puppet->grant.lease && puppet->grant.lease != puppet->poll.lease) {
        if (puppet->grant.order.kind == ORDER_TRIAL) {
            return true;
        }
        puppet_measure(puppet, other_ns);
    }
    puppet_poll(puppet, PATIENCE_MS);
    return false;
}

void puppet_await_trial(struct puppet *puppet, double other_ns)
{
    wait_until(holds_trial(puppet, other_ns));
}
