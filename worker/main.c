#include <errno.h>
#include <math.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/options.h"
#include "worker/stop_signals.h"

static const struct option options[] = {
    {"join", OPTION_TEXT, "FILE", "the token file, such as worker.token from the server's folder"},
    {"label", OPTION_TEXT, "TEXT", "keep this device's results apart from those of others like it"},
    {"name", OPTION_TEXT, "NAME", "what `tune workers` calls it (default: the host's name)"},
    {"idle-exit", OPTION_NUMBER, "SECONDS", "leave after this long without work"},
    {"memory-limit", OPTION_COUNT, "MIB",
     "what a candidate may allocate (default: half of memory)"},
    {"log-level", OPTION_TEXT, "LEVEL", "debug, info (the default), warning or error"},
    {"devices", OPTION_FLAG, NULL, "list the devices that it sees, and exit"},
    {0},
};

static const struct usage usage = {
    .summary = "Measures candidates for a tune-server, on this machine's device.",
    .details =
        "It dials out, and keeps trying while the server is away. SIGTERM lets it finish and\n"
        "report the trial in hand. It runs whatever code the server sends.",
    .example = "tune-worker --join worker.token",
    .options = options,
};

static void probe_device(const struct arguments *args, struct device *out)
{
    device_probe_cpu(out);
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
    return true;
}

static bool serve(const struct arguments *args, struct worker *worker, struct error *err)
{
    struct token token;
    if (!token_read(worker->token_path, &token, err)) {
        return false;
    }
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    worker->identity.session = token_new_nonce();
    worker->identity.name = xstrdup(arguments_text(args, "name", host));
    probe_device(args, &worker->identity.device);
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
    for (const struct option *option = options; option->name; option++) {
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

static bool run(const struct arguments *args, struct error *err)
{
    if (arguments_has(args, "devices")) {
        return list_devices(args);
    }
    struct worker worker = {
        .token_path = arguments_text(args, "join", NULL),
        .idle_exit_ms = (uint64_t)ceil(arguments_number(args, "idle-exit", 0) * 1000),
    };
    if (!worker.token_path) {
        return error_input(err, "--join FILE is needed, as in: %s", usage.example);
    }
    double mebibytes = fmin((double)arguments_integer(args, "memory-limit", 0), 0x1p40);
    const struct measurer_limits limits = {.memory_bytes = (uint64_t)mebibytes << 20};
    if (!log_init(&worker.log, arguments_text(args, "log-level", "info"), err) ||
        !(worker.measurer = measurer_new(&limits, err))) {
        return false;
    }
    prctl(PR_SET_DUMPABLE, 0); // Keeps the secret from core files, and from candidates' ptrace().
    bool ok = serve(args, &worker, err);
    bool lost = ok && !worker.stopping && !measurer_alive(worker.measurer);
    measurer_free(worker.measurer);
    if (lost) {
        log_warning(&worker.log, "the measuring helper was lost; starting anew");
        return start_anew(args, err);
    }
    return ok;
}

int main(int argc, char **argv)
{
    (void)argc;
    return program_run("tune-worker", &usage, argv + 1, run);
}
