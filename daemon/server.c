// Starts the server, keeps its time, and stops it.
#include "daemon/server.h"

#include <unistd.h>

#include "base/capacity.h"
#include "base/file.h"
#include "daemon/services/job_policy.h"
#include "daemon/services/state.h"
#include "daemon/web/web.h"
#include "schema/wire/state_folder.h"

enum {
    TICK_MS = 100,
    TIDY_MS = 1000,
    SWEEP_MS = 600000,
    DRAIN_MS = 30000,
    LOOP_THREADS = 5,       // libuv's pool, and one to spare.
    LEAST_DESCRIPTORS = 22, // To start.
    SPARE_DESCRIPTORS = 64, // Kept from peers, for the store, the dashboard and jobs' files.
    BUILD_DESCRIPTORS = 8,  // Likewise, for each build.
};

static void tidy(struct server *server)
{
    uint64_t now = uv_now(&server->services.loop);
    if (now >= server->tidy_at) {
        server->tidy_at = now + TIDY_MS;
        roster_tidy(server->roster);
        warn_of_descriptors(server, now);
        extracts_expire(&server->extracts);
        uploads_make_room(&server->uploads, 0);
        jobs_save_changed(server->jobs);
    }
    if (now >= server->sweep_at) {
        server->sweep_at = now + SWEEP_MS;
        uploads_sweep(&server->uploads);
    }
}

// The loop ends once the work that is under way, and what it leads to, is done.
static void begin_closing(struct server *server)
{
    server->services.phase = SERVER_CLOSING;
    storage_give_up(server->services.storage);
    jobs_suspend(server->jobs);
    roster_close(server->roster);
    compile_pool_close(server->services.compilers);
    server->services.compilers = NULL;
    storage_flush(server->services.storage);
    uv_close((uv_handle_t *)&server->tick, NULL);
    for (size_t i = 0; i < COUNT_OF(server->signals); i++) {
        uv_close((uv_handle_t *)&server->signals[i], NULL);
    }
    uv_unref((uv_handle_t *)&server->requests);
}

static void on_tick(uv_timer_t *timer)
{
    struct server *server = timer->data;
    struct services *services = &server->services;
    pause_or_resume(server);
    services_notify(services, &(struct event){.kind = EVENT_TICK});
    tidy(server);
    tasks_retry_claims(server->tasks);
    jobs_tick(server->jobs);
    storage_flush(services->storage);
    if (services->phase == SERVER_DRAINING && (scheduler_lease_count(services->scheduler) == 0 ||
                                               uv_now(&services->loop) >= server->drain_until)) {
        begin_closing(server);
    }
}

static void on_signal(uv_signal_t *handle, int number)
{
    struct server *server = handle->data;
    struct services *services = &server->services;
    bool patient = services->phase == SERVER_SERVING && !services->options->private_db;
    log_info(services->log, "%s: %s", strsignal(number),
             patient ? "stopping once the running trials have finished" : "stopping");
    services->phase = SERVER_DRAINING;
    server->drain_until = uv_now(&services->loop) + (patient ? DRAIN_MS : 0);
    on_tick(&server->tick);
}

static void on_requests(uv_async_t *handle)
{
    requests_serve(handle->data);
}

static void wake(void *context)
{
    struct server *server = context;
    uv_async_send(&server->requests);
}

static void start_handles(struct server *server)
{
    static const int stop_signals[COUNT_OF(server->signals)] = {SIGTERM, SIGINT, SIGHUP};
    uv_timer_init(&server->services.loop, &server->tick);
    server->tick.data = server;
    uv_timer_start(&server->tick, on_tick, TICK_MS, TICK_MS);
    for (size_t i = 0; i < COUNT_OF(server->signals); i++) {
        struct sigaction inherited;
        sigaction(stop_signals[i], NULL, &inherited);
        uv_signal_init(&server->services.loop, &server->signals[i]);
        server->signals[i].data = server;
        if (stop_signals[i] != SIGHUP || inherited.sa_handler != SIG_IGN) { // Respects nohup.
            uv_signal_start(&server->signals[i], on_signal, stop_signals[i]);
        }
    }
}

static bool listen_for_peers(struct server *server, struct error *err)
{
    struct services *services = &server->services;
    char *address = services->options->private_db ? NULL : access_address(&server->access);
    char *key_path = path_join(services->options->state, STATE_KEY);
    const struct listener_options options = {
        .address = address,
        .key_path = key_path,
        .spare_descriptors =
            SPARE_DESCRIPTORS + BUILD_DESCRIPTORS * compile_pool_slots(services->compilers),
        .wake = wake,
        .context = server};
    services->listener = listener_new(&options, err);
    bool ok = services->listener && (!address || file_sync(key_path, err));
    free(key_path);
    free(address);
    return ok;
}

static bool open_dashboard(struct server *server, struct error *err)
{
    const struct server_options *options = server->services.options;
    bool is_off = options->dashboard && strcasecmp(options->dashboard, "off") == 0;
    return options->private_db || is_off ||
           (server->web =
                web_start((struct farm){&server->services, server->roster, server->jobs}, err));
}

static bool start(struct server *server, struct error *err)
{
    struct services *services = &server->services;
    const struct server_options *options = services->options;
    char *path = path_join(options->state, STATE_STORE);
    struct store *store = options->private_db ? store_open(options->private_db, STORE_WRITE, err)
                                              : store_open(path, STORE_SERVE, err);
    free(path);
    if (!store) {
        return false;
    }
    services->storage = storage_new(&services->loop, store);
    services->compilers = compile_pool_new(&services->loop, options->build_slots, err);
    if (!services->compilers) {
        return false;
    }
    const struct scheduler_limits limits = {compile_pool_slots(services->compilers),
                                            PROTOCOL_LEASE_MS};
    services->scheduler = scheduler_new(&limits, token_new_nonce());
    return listen_for_peers(server, err) && open_dashboard(server, err) &&
           access_start(&server->access, store, err) &&
           (options->private_db || jobs_restore(server->jobs, store, err));
}

static void finish(struct server *server)
{
    web_stop(server->web);
    compile_pool_close(server->services.compilers);
    jobs_free(server->jobs);
    listener_free(server->services.listener);
    uv_close((uv_handle_t *)&server->requests, NULL);
    uv_run(&server->services.loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->services.loop);
    storage_free(server->services.storage);
    scheduler_free(server->services.scheduler);
    access_clear(&server->access);
    uploads_clear(&server->uploads);
    served_files_clear(&server->services.served_files);
    tasks_free(server->tasks);
    roster_free(server->roster);
    free(server->extracts.items);
    free(server->services.trouble);
    free(server->failure);
    free(server->services.own_kind);
    free(server->services.files_folder);
    free(server->services.work_folder);
}

static void on_join(void *server, const char *kind, bool is_first)
{
    jobs_meet_worker(((struct server *)server)->jobs, kind, is_first);
}

static void connect_parts(struct server *server)
{
    struct services *services = &server->services;
    struct device own;
    device_probe_cpu(&own);
    services->own_kind = device_kind(&own);
    device_clear(&own);
    server->access.services = server->uploads.services = server->extracts.services = services;
    server->roster = roster_new(services, on_join, server);
    server->tasks = tasks_new(services, server->roster, &server->uploads);
    server->jobs = jobs_new(server->tasks, server->roster, &server->uploads, &server->access);
    services->carry_out = tasks_carry_out;
    services->actor = server->tasks;
}

static void do_nothing(uv_work_t *work)
{
    (void)work;
}

bool server_run(const struct server_options *options, struct error *err)
{
    if (!capacity_check(LOOP_THREADS, LEAST_DESCRIPTORS, err)) {
        return false;
    }
    struct server server = {.services = {.options = options, .log = &options->log}};
    connect_parts(&server);
    uv_loop_init(&server.services.loop);
    uv_async_init(&server.services.loop, &server.requests, on_requests);
    server.requests.data = &server;
    uv_work_t first_work; // Starts libuv's pool while there is room for it.
    uv_queue_work(&server.services.loop, &first_work, do_nothing, NULL);

    int lock = -1;
    bool mine = state_take(&server.services, &lock, err);
    bool ok = mine && job_policy_complete(options, err) && start(&server, err);
    if (ok) {
        start_handles(&server);
        access_announce(&server.access);
        if (server.web) {
            web_announce(server.web);
        }
        uv_run(&server.services.loop, UV_RUN_DEFAULT);
        ok = !server.failure || error_failed(err, "%s", server.failure);
    }
    if (mine) {
        state_leave(&server.services);
    }
    finish(&server);
    close(lock);
    return ok;
}
