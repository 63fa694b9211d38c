// Starts the server, keeps its time, and stops it.
#include "daemon/server.h"

#include <unistd.h>

#include "base/capacity.h"
#include "base/file.h"
#include "daemon/services/extracts.h"
#include "daemon/services/job_policy.h"
#include "daemon/requests.h"
#include "daemon/roster/roster.h"
#include "daemon/services/state.h"
#include "daemon/tasks/task_run.h"
#include "daemon/trouble.h"
#include "daemon/services/upload_cache.h"
#include "daemon/web/web.h"
#include "schema/wire/state_folder.h"

enum {
    TICK_MS = 100,
    CHORES_MS = 1000,
    SWEEP_MS = 600000,
    DRAIN_MS = 30000,
    LOOP_THREADS = 5,       // libuv's pool, and one to spare.
    LEAST_DESCRIPTORS = 22, // To start.
    SPARE_DESCRIPTORS = 64, // Kept from peers, for the store, the dashboard and jobs' files.
    BUILD_DESCRIPTORS = 8,  // Likewise, for each build.
};

static void do_chores(struct server *server)
{
    uint64_t now = uv_now(&server->loop);
    if (now >= server->chores_at) {
        server->chores_at = now + CHORES_MS;
        roster_tidy(server);
        warn_of_descriptors(server, now);
        extracts_expire(server);
        upload_cache_make_room(server, 0);
        jobs_save_changed(server);
    }
    if (now >= server->sweep_at) {
        server->sweep_at = now + SWEEP_MS;
        upload_cache_sweep(server);
    }
}

static void close_handles(struct server *server)
{
    uv_close((uv_handle_t *)&server->tick, NULL);
    for (size_t i = 0; i < COUNT_OF(server->signals); i++) {
        uv_close((uv_handle_t *)&server->signals[i], NULL);
    }
}

// The loop ends once the work that is under way, and what it leads to, is done.
static void begin_closing(struct server *server)
{
    server->phase = SERVER_CLOSING;
    storage_give_up(server->storage);
    jobs_suspend(server);
    roster_clear(server);
    compile_pool_close(server->compilers);
    server->compilers = NULL;
    storage_flush(server->storage);
    close_handles(server);
    uv_unref((uv_handle_t *)&server->mail);
}

static void on_tick(uv_timer_t *timer)
{
    struct server *server = timer->data;
    pause_or_resume(server);
    server_notify(server, &(struct event){.kind = EVENT_TICK});
    do_chores(server);
    task_claims_retry(server);
    jobs_tick(server);
    storage_flush(server->storage);
    if (server->phase == SERVER_DRAINING && (scheduler_lease_count(server->scheduler) == 0 ||
                                             uv_now(&server->loop) >= server->drain_until)) {
        begin_closing(server);
    }
}

static void on_signal(uv_signal_t *handle, int number)
{
    struct server *server = handle->data;
    bool patient = server->phase == SERVER_SERVING && !server->options->private_db;
    log_info(server->log, "%s: %s", strsignal(number),
             patient ? "stopping once the running trials are in" : "stopping");
    server->phase = SERVER_DRAINING;
    server->drain_until = uv_now(&server->loop) + (patient ? DRAIN_MS : 0);
    on_tick(&server->tick);
}

static void on_mail(uv_async_t *handle)
{
    requests_serve(handle->data);
}

static void wake(void *context)
{
    struct server *server = context;
    uv_async_send(&server->mail);
}

static void start_handles(struct server *server)
{
    static const int stop_signals[COUNT_OF(server->signals)] = {SIGTERM, SIGINT, SIGHUP};
    uv_timer_init(&server->loop, &server->tick);
    server->tick.data = server;
    uv_timer_start(&server->tick, on_tick, TICK_MS, TICK_MS);
    for (size_t i = 0; i < COUNT_OF(server->signals); i++) {
        struct sigaction inherited;
        sigaction(stop_signals[i], NULL, &inherited);
        uv_signal_init(&server->loop, &server->signals[i]);
        server->signals[i].data = server;
        if (stop_signals[i] != SIGHUP || inherited.sa_handler != SIG_IGN) { // Respects nohup.
            uv_signal_start(&server->signals[i], on_signal, stop_signals[i]);
        }
    }
}

static bool listen_for_peers(struct server *server, struct error *err)
{
    char *address = access_address(server);
    char *key_path = path_join(server->options->state, STATE_KEY);
    const struct listener_options options = {
        .address = address,
        .key_path = key_path,
        .spare_descriptors =
            SPARE_DESCRIPTORS + BUILD_DESCRIPTORS * compile_pool_slots(server->compilers),
        .wake = wake,
        .context = server};
    server->listener = listener_new(&options, err);
    bool ok = server->listener && (server->options->private_db || file_sync(key_path, err));
    free(key_path);
    free(address);
    return ok;
}

static bool open_dashboard(struct server *server, struct error *err)
{
    const struct server_options *options = server->options;
    bool is_off = options->dashboard && strcasecmp(options->dashboard, "off") == 0;
    return options->private_db || is_off || (server->web = web_start(server, err));
}

static bool start(struct server *server, struct error *err)
{
    const struct server_options *options = server->options;
    char *path = path_join(options->state, STATE_STORE);
    struct store *store = options->private_db ? store_open(options->private_db, STORE_WRITE, err)
                                              : store_open(path, STORE_SERVE, err);
    free(path);
    if (!store) {
        return false;
    }
    server->storage = storage_new(&server->loop, store);
    server->compilers = compile_pool_new(&server->loop, options->build_slots, err);
    if (!server->compilers) {
        return false;
    }
    const struct scheduler_limits limits = {compile_pool_slots(server->compilers),
                                            PROTOCOL_LEASE_MS};
    server->scheduler = scheduler_new(&limits, token_new_nonce());
    return listen_for_peers(server, err) && open_dashboard(server, err) &&
           access_start(server, store, err) &&
           (options->private_db || jobs_restore(server, store, err));
}

static void finish(struct server *server)
{
    web_stop(server->web);
    compile_pool_close(server->compilers);
    jobs_clear(server);
    listener_free(server->listener);
    uv_close((uv_handle_t *)&server->mail, NULL);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    storage_free(server->storage);
    scheduler_free(server->scheduler);
    access_clear(server);
    upload_cache_clear(server);
    served_files_clear(&server->served_files);
    map_clear(&server->tasks, NULL);
    map_clear(&server->task_claims, NULL);
    task_queues_clear(server);
    history_index_clear(&server->history);
    free(server->extracts);
    free(server->trouble);
    free(server->failure);
    free(server->own_kind);
    free(server->files_folder);
    free(server->work_folder);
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
    struct server server = {.options = options, .log = &options->log};
    struct device own;
    device_probe_cpu(&own);
    server.own_kind = device_kind(&own);
    device_clear(&own);
    TAILQ_INIT(&server.claim_retries);
    uv_loop_init(&server.loop);
    uv_async_init(&server.loop, &server.mail, on_mail);
    server.mail.data = &server;
    uv_work_t first_work; // Starts libuv's pool while there is room for it.
    uv_queue_work(&server.loop, &first_work, do_nothing, NULL);

    int lock = -1;
    bool mine = state_take(&server, &lock, err);
    bool ok = mine && job_policy_complete(options, err) && start(&server, err);
    if (ok) {
        start_handles(&server);
        access_announce(&server);
        if (server.web) {
            web_announce(server.web);
        }
        uv_run(&server.loop, UV_RUN_DEFAULT);
        ok = !server.failure || error_failed(err, "%s", server.failure);
    }
    if (mine) {
        state_leave(&server);
    }
    finish(&server);
    close(lock);
    return ok;
}
