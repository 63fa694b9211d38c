#include "daemon/services/services.h"

void services_notify(struct services *services, const struct event *event)
{
    scheduler_handle(services->scheduler, uv_now(&services->loop), event);
    for (const struct action *action; (action = scheduler_next_action(services->scheduler));) {
        services->carry_out(services->actor, action);
    }
    if (services->compilers) {
        compile_pool_lend(services->compilers,
                          !scheduler_device_wanted(services->scheduler, services->own_kind));
    }
}

struct background_work {
    uv_work_t request; // First, so that its address is the work's.
    bool (*run)(void *context, struct error *err);
    void (*done)(void *context, const struct error *err);
    void *context;
    bool ok;
    struct error err;
};

static void run_work(uv_work_t *request)
{
    struct background_work *work = (struct background_work *)request;
    work->ok = work->run(work->context, &work->err);
}

static void finish_work(uv_work_t *request, int status)
{
    (void)status;
    struct background_work *work = (struct background_work *)request;
    work->done(work->context, work->ok ? NULL : &work->err);
    free(work);
}

void services_run(struct services *services, bool (*run)(void *context, struct error *err),
                  void (*done)(void *context, const struct error *err), void *context)
{
    struct background_work *work = xcalloc(1, sizeof *work);
    *work = (struct background_work){.run = run, .done = done, .context = context};
    uv_queue_work(&services->loop, &work->request, run_work, finish_work);
}

void call_answer(struct call *call, const struct error *err)
{
    call_reply(call, &(struct reply){.error = err ? (char *)err->message : NULL,
                                     .error_kind = err ? err->kind : ERROR_NONE});
}

void call_deny(struct call *call)
{
    call_reply(call,
               &(struct reply){.error = "the server does not know this token, or has revoked it",
                               .error_kind = ERROR_FAILED,
                               .denied = true});
}
