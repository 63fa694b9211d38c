#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "worker/gpu/lanes.h"
#include "worker/gpu/units.h"
#include "worker/job_policy.h"
#include "worker/measure/memory.h"
#include "worker/stop_signals.h"
#include "worker/usage.h"

static void probe_device(const struct arguments *args, struct device *out)
{
    device_probe_cpu(out);
    if (arguments_has(args, "board")) {
        device_become_board(out, arguments_text(args, "board", NULL));
    }
    xstrset(&out->label, arguments_text(args, "label", NULL));
}

static bool list_devices(const struct arguments *args)
{
    struct device device;
    probe_device(args, &device);
    char *kind = device_kind(&device);
    printf("%s\n  back end: %s\n  ABI: %s\n  features: %s\n", kind, device.backend, device.abi,
           device.features);
    free(kind);
    device_clear(&device);
    for (const struct gpu_ops *const *ops = gpu_drivers; *ops; ops++) {
        struct gpu_units units;
        units_find(*ops, arguments_text(args, "label", NULL), &units);
        units_print(&units, (*ops)->backend);
        units_clear(&units);
    }
    return true;
}

static void introduce(const struct arguments *args, const struct lane *lane,
                      struct worker_identity *out)
{
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    const char *name = arguments_text(args, "name", host);
    out->session = token_new_nonce();
    if (lane->unit) {
        out->name = xformat("%s/%s%" PRIu64 ".%zu", name, lane->unit->device.backend,
                            lane->unit->index, lane->number);
        out->device = device_copy(&lane->unit->device);
    } else {
        out->name = xstrdup(name);
        probe_device(args, &out->device);
    }
}

static bool serve(const struct arguments *args, const struct lane *lane, struct worker *worker,
                  struct error *err)
{
    struct token token;
    if (!token_read(worker->token_path, &token, err)) {
        return false;
    }
    introduce(args, lane, &worker->identity);
    worker->link = link_new(&token);

    char *kind = device_kind(&worker->identity.device);
    pthread_t watcher;
    bool ok = stop_signals_watch(&watcher, worker, err);
    if (ok) {
        log_info(&worker->log, "offering %s to the server at %s", kind, token.address);
        ok = worker_run(worker, err) || error_wrap(err, "join with '%s'", worker->token_path);
        stop_signals_end(watcher);
    }
    free(kind);
    link_free(worker->link);
    device_clear(&worker->identity.device);
    free(worker->identity.name);
    return ok;
}

// A new helper must come from a process that has no threads and holds no secret.
static bool start_anew(const struct arguments *args, struct error *err)
{
    struct strings argv = {0};
    strings_add(&argv, program_invocation_name);
    for (const struct option *option = args->usage->options; option->name; option++) {
        const struct strings *values = arguments_list(args, option->name);
        for (size_t i = 0; i < values->count; i++) {
            strings_add_owned(&argv, xformat("--%s%s%s", option->name, option->value ? "=" : "",
                                             values->items[i]));
        }
    }
    execvp(argv.items[0], argv.items);
    error_set_errno(err, ERROR_FAILED, "start '%s' anew", argv.items[0]);
    strings_clear(&argv);
    return false;
}

// What all lanes share.
struct settings {
    const struct arguments *args;
    struct log log;
    struct sandbox_policy policy;
};

// The lane has no unit if it is the processor's.
static bool run_lane(struct lane *lane, const void *context, struct error *err)
{
    const struct settings *settings = context;
    const struct arguments *args = settings->args;
    struct worker worker = {
        .token_path = arguments_text(args, "join", NULL),
        .idle_exit_ms = (uint64_t)ceil(arguments_number(args, "idle-exit", 0) * 1000),
        .log = settings->log,
    };
    double mebibytes = fmin((double)arguments_integer(args, "memory-limit", 0), 0x1p40);
    worker.identity.memory_limit = memory_allowance(mebibytes * 0x1p20);
    const struct measurer_limits limits = {(uint64_t)mebibytes << 20, lane->unit, lane->number,
                                           settings->policy};
    if (!(worker.measurer = measurer_new(&limits, err))) {
        return false;
    }
    prctl(PR_SET_DUMPABLE, 0); // Keeps the secret from core files, and from candidates' ptrace().
    bool ok = serve(args, lane, &worker, err);
    lane->start_anew = ok && !worker.stopping && !measurer_alive(worker.measurer);
    measurer_free(worker.measurer);
    if (lane->start_anew) {
        log_warning(&worker.log, "the helper process was lost; restarting");
    }
    return ok;
}

static bool run_gpus(struct settings *settings, const struct gpu_ops *ops, struct error *err)
{
    const struct arguments *args = settings->args;
    const int64_t MOST_LANES = 64;
    const struct unit_wishes wishes = {arguments_list(args, "device"),
                                       arguments_integer(args, "index", -1)};
    int64_t lanes = arguments_integer(args, "lanes", 0);
    if (lanes > MOST_LANES) {
        return error_input(err, "--lanes is above the limit of %" PRId64, MOST_LANES);
    }
    struct gpu_units units;
    units_find(ops, arguments_text(args, "label", NULL), &units);
    // The policy comes second, since a driver makes its device files when it is first used.
    bool ok = units_choose(&units, ops->backend, &wishes, err) &&
              job_policy_read(&settings->policy, args, &settings->log, err) &&
              lanes_run(&(struct lanes_options){&units, (size_t)lanes, run_lane, settings}, err);
    units_clear(&units);
    return ok;
}

static bool run_backend(struct settings *settings, struct error *err)
{
    const struct arguments *args = settings->args;
    const char *backend = arguments_text(args, "backend", "cpu");
    if (gpu_driver_find(backend)) {
        return run_gpus(settings, gpu_driver_find(backend), err);
    }
    if (strcasecmp(backend, "cpu") != 0) {
        return error_input(err, "--backend takes cpu, opencl or cuda, not '%s'", backend);
    }
    if (arguments_has(args, "device") || arguments_has(args, "index") ||
        arguments_has(args, "lanes")) {
        return error_input(err, "--device, --index and --lanes need --backend opencl or cuda");
    }
    struct lane lane = {0};
    return job_policy_read(&settings->policy, args, &settings->log, err) &&
           run_lane(&lane, settings, err) && (!lane.start_anew || start_anew(args, err));
}

static bool run(const struct arguments *args, struct error *err)
{
    const char *board = arguments_text(args, "board", NULL);
    if (!arguments_exclude(args, "board", "backend", err) ||
        (board && !device_check_board(board, err))) {
        return false;
    }
    if (arguments_has(args, "devices")) {
        return list_devices(args);
    }
    if (!arguments_has(args, "join")) {
        return error_input(err, "--join FILE is needed, as in: %s", worker_program.usage.example);
    }
    struct settings settings = {.args = args};
    bool ok = log_init(&settings.log, arguments_text(args, "log-level", "info"), err) &&
              run_backend(&settings, err);
    sandbox_policy_clear(&settings.policy);
    return ok;
}

int main(int argc, char **argv)
{
    (void)argc;
    return program_run(worker_program.name, &worker_program.usage, argv + 1, run);
}
