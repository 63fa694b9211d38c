#include "worker/measure/helper.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/environment.h"
#include "schema/wire/records.h"
#include "worker/audit/audit.h"
#include "worker/command/commands.h"
#include "worker/gpu/gpu_session.h"
#include "worker/measure/answers.h"
#include "worker/measure/confine.h"
#include "worker/measure/dataset_cache.h"
#include "worker/measure/fingerprints.h"
#include "worker/measure/job_folders.h"
#include "worker/measure/mail.h"
#include "worker/measure/measurement.h"
#include "worker/measure/memory.h"

struct helper {
    int socket;
    struct spawner spawner;
    struct gpu_session gpu_session;
    struct dataset_cache dataset_cache;
    struct file_source files;
    struct digest enclosed; // The file that came with the order, until it is asked for.
    int enclosed_fd;
    cpu_set_t all_cpus;
    struct command_memory commands;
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

static bool tries_reference_candidate(const struct order *order)
{
    return order->workload.reference_is_candidate && order->launch_count == 1 &&
           order->kind != ORDER_AUDIT &&
           launch_equal(&order->workload.reference, &order->launches[0]);
}

static struct dataset *make_dataset(struct helper *helper, const struct order *order,
                                    struct reference_candidate *reference_candidate,
                                    struct error *err)
{
    // Filling buffers is done without a claim, so it must be free to avoid the timing cores.
    sched_setaffinity(0, sizeof helper->all_cpus, &helper->all_cpus);
    gpu_session_end(helper->spawner.gpu_session);
    if (!dataset_cache_make_room(&helper->dataset_cache, &order->workload, err)) {
        return NULL;
    }
    struct dataset *dataset =
        dataset_new(&order->workload_id, &order->workload, &helper->files, err);
    reference_candidate->is_trial = tries_reference_candidate(order);
    bool ready =
        dataset && answers_find(dataset, &(struct caller){&helper->spawner, &helper->files},
                                reference_candidate->is_trial ? reference_candidate : NULL, err);
    gpu_session_end(helper->spawner.gpu_session);
    if (!ready) {
        dataset_free(dataset);
        return NULL;
    }
    if (order->workload.reference_is_candidate) {
        dataset->reference_candidate = fingerprint_of_dataset(dataset);
    }
    dataset_cache_add(&helper->dataset_cache, dataset);
    return dataset;
}

// True if its run as the reference was all that the race needs. Outputs that come from files were
// not that run's, so they are verified here.
static bool settle_by_reference_run(const struct measurement *measurement,
                                    struct reference_candidate *reference_candidate)
{
    struct race race = {.rules = measurement_rules(measurement)};
    if (reference_candidate->run.lap.calls == 0 || measurement->order->kind == ORDER_FINAL ||
        race_add(&race, &reference_candidate->run.lap) == RACE_GOES_ON ||
        !dataset_verify(measurement->dataset, &(struct error){0})) {
        return false;
    }
    race_conclude(&race, &measurement->outcomes[0]);
    return true;
}

static bool measure_launches(const struct helper *helper, struct measurement *measurement,
                             struct error *err)
{
    const struct order *order = measurement->order;
    int *artifacts = xcalloc(order->launch_count, sizeof *artifacts);
    measurement->artifacts = artifacts;
    size_t opened = 0;
    bool ok = true;
    while (ok && opened < order->launch_count) {
        const struct digest *file = &order->launches[opened].artifact;
        artifacts[opened] = helper->files.open(helper->files.context, file, err);
        ok = artifacts[opened] >= 0;
        opened += ok;
    }
    if (order->kind == ORDER_FINAL) {
        ok = ok && measurement_final(measurement, err);
    }
    for (size_t i = 0; order->kind != ORDER_FINAL && ok && i < order->launch_count; i++) {
        ok = measurement_trial(measurement, i, err);
    }
    while (opened > 0) {
        close(artifacts[--opened]);
    }
    free(artifacts);
    return ok;
}

static enum report_kind carry_out(struct helper *helper, const struct order *order,
                                  struct report *report, struct error *err)
{
    struct outcome *outcomes = report->outcomes;
    if (!job_folders_use(&helper->folders, &order->workload_id, err)) {
        return REPORT_FAULT;
    }
    const char *backend = order->workload.backend ? order->workload.backend : "";
    if (strcmp(backend, "command") == 0) {
        return commands_measure(order, &helper->spawner, &helper->files, &helper->commands, report,
                                err);
    }
    struct measurement measurement = {order, &helper->spawner, &helper->files, runner_find(backend),
                                      .outcomes = outcomes};
    const struct gpu_unit *unit = helper->gpu_session.unit;
    if (unit ? strcmp(backend, unit->device.backend) != 0 : !measurement.runner) {
        error_set(err, ERROR_FAILED, "this worker has no back end called '%s'", backend);
        return REPORT_FAULT;
    }
    struct reference_candidate reference_candidate = {0};
    measurement.dataset = dataset_cache_find(&helper->dataset_cache, &order->workload_id);
    if (!measurement.dataset) {
        measurement.dataset = make_dataset(helper, order, &reference_candidate, err);
        outcomes[0] = reference_candidate.run.outcome;
    }
    if (!measurement.dataset && !reference_candidate.failed) {
        return err->kind == ERROR_INPUT ? REPORT_BAD_WORKLOAD : REPORT_FAULT;
    }
    if (order->kind == ORDER_AUDIT) {
        return audit_run(order, &(struct caller){&helper->spawner, &helper->files},
                         measurement.dataset, report, err);
    }
    report->reference_candidate = measurement.dataset ? measurement.dataset->reference_candidate
                                                      : report->reference_candidate;
    bool measured = reference_candidate.failed ||
                    settle_by_reference_run(&measurement, &reference_candidate) ||
                    measure_launches(helper, &measurement, err);
    return measured ? REPORT_MEASURED : REPORT_FAULT;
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
    if (record_parse(&order_record, request->body.data, request->body.length, &order, &err)) {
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
    record_write(&report_record, report.kind == REPORT_MEASURED ? &report : &sent, &text);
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
                    .dataset_cache = &helper.dataset_cache,
                    .gpu_session = limits->unit ? &helper.gpu_session : NULL},
        .gpu_session = {limits->unit, limits->lane, .files = &helper.files},
        .dataset_cache = {.budget_bytes = total / 4},
        .files = {ask_for_file, &helper},
        .folders = {.policy = &limits->policy, .root = options->folder},
    };
    sched_getaffinity(0, sizeof helper.all_cpus, &helper.all_cpus);
    struct message message;
    while (mail_receive(helper.socket, &message)) {
        answer(&helper, &message);
        text_clear(&message.body);
    }
    _exit(0);
}
