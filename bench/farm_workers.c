// Many workers in one process, each with its own TLS connection and a simulated device. Prints
// their totals as JSON twice a second, until it is killed. See farm.py.
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/options.h"
#include "schema/wire/link.h"

struct crowd {
    struct token token;
    const char *label;
    uint64_t trial_ms;
    atomic_uint_fast64_t trials;  // Acknowledged.
    atomic_uint_fast64_t busy_ms; // In trials. Calibration runs and finals count as idle.
};

// The artifact says what it takes.
static double measure(struct link *link, const struct reply *grant, size_t launch)
{
    if (launch == 0 && grant->payload.length) {
        return strtod(grant->payload.data, NULL);
    }
    char text[32] = "";
    struct error err;
    int fd = memfd_create("artifact", 0);
    if (link_fetch(link, &grant->order.launches[launch].artifact, fd, &err) != LINK_OK ||
        pread(fd, text, sizeof text - 1, 0) <= 0) {
        fprintf(stderr, "%s\n", err.message);
    }
    close(fd);
    return strtod(text, NULL);
}

static void carry_out(struct crowd *crowd, struct link *link, const struct reply *grant,
                      struct report *report)
{
    for (size_t i = 0; i < grant->order.launch_count; i++) {
        double time_ns = measure(link, grant, i);
        *ARRAY_PUSH(report->outcomes, report->outcome_count) =
            (struct outcome){.time_ns = time_ns,
                             .samples = {time_ns, time_ns, time_ns},
                             .sample_count = 3,
                             .wall_ms = (double)crowd->trial_ms};
    }
    if (crowd->trial_ms) {
        clock_sleep_ms(crowd->trial_ms);
    }
    crowd->busy_ms += grant->order.kind == ORDER_TRIAL ? crowd->trial_ms : 0;
}

static void *work(void *context)
{
    struct crowd *crowd = context;
    struct link *link = link_new(&crowd->token);
    struct request poll = {.kind = REQUEST_POLL, .worker.session = token_new_nonce()};
    poll.worker.name = xformat("simulated-%d", (int)gettid());
    device_probe_cpu(&poll.worker.device);
    poll.worker.device.label = xstrdup(crowd->label);
    bool holds_trial = false;
    for (enum link_result result = LINK_OK; result != LINK_DENIED;) {
        struct reply grant;
        struct error err;
        result = link_call(link, &poll, &grant, 3 * PROTOCOL_POLL_MS, &err);
        if (result == LINK_OK) {
            crowd->trials += holds_trial;
            holds_trial = grant.lease && grant.order.kind == ORDER_TRIAL;
            report_clear(&poll.report);
            poll.lease = grant.lease;
        }
        if (result == LINK_OK && grant.lease) {
            carry_out(crowd, link, &grant, &poll.report);
        } else if (result != LINK_OK) {
            clock_sleep_ms(500);
        }
        reply_clear(&grant);
    }
    request_clear(&poll);
    link_free(link);
    return NULL;
}

static bool run(const struct arguments *args, struct error *err)
{
    static struct crowd crowd;
    crowd.label = arguments_text(args, "label", NULL);
    crowd.trial_ms = arguments_integer(args, "trial-ms", 0);
    bool ok = token_read(args->operands.items[0], &crowd.token, err);
    for (int64_t i = 0; ok && i < arguments_integer(args, "workers", 1); i++) {
        ok = pthread_create(&(pthread_t){0}, NULL, work, &crowd) == 0 ||
             error_failed(err, "cannot start a thread");
        clock_sleep_ms(5);
    }
    while (ok && fflush(stdout) == 0) {
        clock_sleep_ms(500);
        printf("{\"ms\": %" PRIu64 ", \"trials\": %" PRIuFAST64 ", \"busy_ms\": %" PRIuFAST64 "}\n",
               clock_now_ms(), crowd.trials, crowd.busy_ms);
    }
    return ok;
}

static const struct option options[] = {
    {"workers", OPTION_COUNT, "N", "how many"},
    {"trial-ms", OPTION_INTEGER, "MS", "how long each order takes"},
    {"label", OPTION_TEXT, "TEXT", "their device's label"},
    {0},
};

static const struct usage usage = {
    .operands = "TOKEN",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Simulated workers for bench-farm_server.",
    .example = "bench-farm_workers state/worker.token --workers 64 --trial-ms 250",
    .options = options,
};

int main(int argc, char **argv)
{
    (void)argc;
    return program_run("bench-farm_workers", &usage, argv + 1, run);
}
