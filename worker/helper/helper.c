#include "worker/helper/helper.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/environment.h"
#include "schema/records/backend.h"
#include "schema/wire/records.h"
#include "worker/audit/audit.h"
#include "worker/gpu/gpu.h"
#include "worker/helper/job_folders.h"
#include "worker/measure/confine.h"
#include "worker/measure/dataset_cache.h"
#include "worker/measure/mail.h"
#include "worker/measure/measurement.h"
#include "worker/measure/memory.h"

static const struct runner_ops *const runner_ops[BACKEND_COUNT] = {
    [BACKEND_CPU] = &cpu_runner,
    [BACKEND_OPENCL] = &gpu_runner,
    [BACKEND_CUDA] = &gpu_runner,
    [BACKEND_COMMAND] = &command_runner,
};

struct helper {
    int socket;
    struct spawner spawner;
    const char *device; // The back end of the one that it serves.
    struct runner runners[BACKEND_COUNT];
    struct dataset_cache dataset_cache;
    struct file_source files;
    struct digest enclosed; // The file that came with the order, until it is asked for.
    int enclosed_fd;
    struct job_folders folders;
};

static int ask_for_file(void *context, const struct digest *file, struct error *err)
{
    struct helper *helper = context;
    int fd = helper->enclosed_fd;
    if (fd >= 0 && digest_equal(file, &helper->enclosed)) {
        helper->enclosed_fd = -1;
        return fd;
    }
    struct message answer;
    if (!mail_send(helper->socket, MESSAGE_WANT_FILE, file, sizeof *file, -1) ||
        !mail_receive(helper->socket, &answer)) {
        _exit(0);
    }
    if (answer.fd < 0) {
        error_set(err, ERROR_FAILED, "%s",
                  answer.body.length ? answer.body.data : "the worker has too many open files");
    }
    text_clear(&answer.body);
    return answer.fd;
}

static enum report_kind measure(struct measurement *measurement, struct error *err)
{
    if (!measurement->runner->ops->begin_order(measurement, err)) {
        return err->kind == ERROR_INPUT ? REPORT_BAD_WORKLOAD : REPORT_FAULT;
    }
    if (measurement->order->kind == ORDER_AUDIT && measurement->dataset) {
        return audit_run(measurement->order, measurement->runner, measurement->dataset,
                         measurement->report, err);
    }
    return measurement->is_settled || measurement_run(measurement, err) ? REPORT_MEASURED
                                                                        : REPORT_FAULT;
}

static enum report_kind carry_out(struct helper *helper, const struct order *order,
                                  struct report *report, struct error *err)
{
    const char *name = order->workload.backend ? order->workload.backend : "";
    const struct backend *backend = backend_named(name);
    if (!backend || strcmp(backend->device, helper->device) != 0) {
        error_set(err, ERROR_FAILED, "this worker has no back end called '%s'", name);
        return REPORT_FAULT;
    }
    // A GPU's child lasts from one shape to the next.
    const struct digest *owner = backend->is_gpu ? &order->workload.version : &order->workload_id;
    if (!job_folders_use(&helper->folders, owner, err)) {
        return REPORT_FAULT;
    }
    const struct runner *runner = &helper->runners[backend->id];
    struct measurement measurement = {order, runner, .report = report};
    enum report_kind kind = measure(&measurement, err);
    if (runner->ops->end_order) {
        runner->ops->end_order(&measurement);
    }
    return kind;
}

static void explain_denials(const struct sandbox_policy *policy, struct report *report,
                            struct error *err)
{
    sandbox_explain_error(policy, err);
    for (size_t i = 0; i < report->outcome_count; i++) {
        char *explained = sandbox_explain(policy, report->outcomes[i].message);
        if (explained) {
            outcome_set_message(&report->outcomes[i], explained);
        }
        free(explained);
    }
}

static void answer(struct helper *helper, const struct message *request)
{
    struct error err = {0};
    struct order order = {0};
    struct report report = {.kind = REPORT_FAULT};
    helper->enclosed_fd = request->fd;
    if (record_parse(order_record, request->body.data, request->body.length, &order, &err)) {
        helper->enclosed = order.launch_count ? order.launches[0].artifact : (struct digest){0};
        report.outcomes = xcalloc(order.launch_count, sizeof *report.outcomes);
        report.outcome_count = order.launch_count;
        report.kind = carry_out(helper, &order, &report, &err);
    }
    if (helper->enclosed_fd >= 0) {
        close(helper->enclosed_fd);
    }
    explain_denials(helper->folders.policy, &report, &err);
    struct report sent = {report.kind, .message = err.message};
    struct text text = {0};
    record_write(report_record, report.kind == REPORT_MEASURED ? &report : &sent, &text);
    mail_send(helper->socket, MESSAGE_REPORT, text.data, text.length, -1);
    text_clear(&text);
    report_clear(&report);
    order_clear(&order);
}

static void interrupt(int number)
{
    (void)number;
}

// A daemon that a candidate started is in no group that a lifeline reaches. Only we can find it.
static void follow_worker(int number)
{
    spawner_kill_strays();
    _exit(128 + number);
}

static void take_charge_of_children(int lifeline)
{
    sigaction(SIGHUP, &(struct sigaction){.sa_handler = follow_worker}, NULL);
    fcntl(lifeline, F_SETSIG, SIGHUP);
    sigaction(HELPER_ABANDON_SIGNAL, &(struct sigaction){.sa_handler = interrupt}, NULL);
    sigset_t changes;
    sigemptyset(&changes);
    sigaddset(&changes, SIGCHLD);
    sigprocmask(SIG_SETMASK, &changes, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void helper_serve(const struct helper_options *options)
{
    confine_helper(options->socket, options->lifeline);
    environment_wipe_secrets(&options->limits.policy.variables);
    take_charge_of_children(options->lifeline);
    mallopt(M_MXFAST, 0); // A child would copy many pages to merge the small blocks that we freed.
    madvise(options->waiting, sizeof *options->waiting, MADV_DONTFORK);
    const struct measurer_limits *limits = &options->limits;
    double total = memory_total();
    struct helper helper = {
        .socket = options->socket,
        .spawner = {.cores = options->cores,
                    .waiting = options->waiting,
                    .memory_limit = memory_allowance((double)limits->memory_bytes),
                    .own_data = memory_own_data(),
                    .private_fd = options->socket,
                    .datasets = &helper.dataset_cache},
        .device = limits->unit ? limits->unit->device.backend : backends[BACKEND_CPU].device,
        .dataset_cache = {.budget_bytes = total / 4},
        .files = {ask_for_file, &helper},
        .folders = {.policy = &limits->policy, .root = options->folder},
    };
    sched_getaffinity(0, sizeof helper.spawner.all_cpus, &helper.spawner.all_cpus);
    for (size_t i = 0; i < BACKEND_COUNT; i++) {
        void *state = xcalloc(1, runner_ops[i]->state_size);
        helper.runners[i] = (struct runner){runner_ops[i], state,        &helper.spawner,
                                            &helper.files, limits->unit, limits->lane};
    }
    struct message message;
    while (mail_receive(helper.socket, &message)) {
        answer(&helper, &message);
        text_clear(&message.body);
    }
    _exit(0);
}
