#include "daemon/web/bulletin.h"

#include "base/clock.h"

enum {
    FRESH_MS = 250,
    PATIENCE_MS = 5000,
};

struct bulletin {
    char *text;
    uint64_t written_at;
    bool wanted;
};

struct bulletins {
    struct server *server;
    uv_async_t request;
    uv_mutex_t mutex;
    uv_cond_t written;
    struct bulletin items[BULLETIN_KIND_COUNT];
    bool ended;
};

// Anyone may ask for this, so it names no cause.
static void write_health(const struct server *server, struct text *out)
{
    text_add(out, server->phase != SERVER_SERVING ? "stopping\n"
                  : server->trouble               ? "paused\n"
                                                  : "ok\n");
}

static void write_wanted(uv_async_t *request)
{
    static void (*const writers[BULLETIN_KIND_COUNT])(const struct server *, struct text *) = {
        [BULLETIN_HEALTH] = write_health,
        [BULLETIN_FARM] = bulletin_write_farm,
        [BULLETIN_METRICS] = bulletin_write_metrics,
    };
    struct bulletins *bulletins = request->data;
    uv_mutex_lock(&bulletins->mutex);
    bulletins->ended = bulletins->ended || bulletins->server->phase == SERVER_CLOSING;
    for (size_t kind = 0; !bulletins->ended && kind < BULLETIN_KIND_COUNT; kind++) {
        struct bulletin *bulletin = &bulletins->items[kind];
        if (bulletin->wanted) {
            struct text text = {0};
            writers[kind](bulletins->server, &text);
            free(bulletin->text);
            *bulletin = (struct bulletin){text_take(&text), clock_now_ms(), false};
        }
    }
    uv_cond_broadcast(&bulletins->written);
    uv_mutex_unlock(&bulletins->mutex);
}

struct bulletins *bulletins_new(struct server *server)
{
    struct bulletins *bulletins = xcalloc(1, sizeof *bulletins);
    bulletins->server = server;
    uv_mutex_init(&bulletins->mutex);
    uv_cond_init(&bulletins->written);
    uv_async_init(&server->loop, &bulletins->request, write_wanted);
    uv_unref((uv_handle_t *)&bulletins->request);
    bulletins->request.data = bulletins;
    return bulletins;
}

char *bulletins_fetch(struct bulletins *bulletins, enum bulletin_kind kind)
{
    struct bulletin *bulletin = &bulletins->items[kind];
    uv_mutex_lock(&bulletins->mutex);
    if (!bulletin->text || clock_now_ms() - bulletin->written_at > FRESH_MS) {
        bulletin->wanted = true;
        uv_async_send(&bulletins->request);
    }
    int status = 0;
    while (bulletin->wanted && !bulletins->ended && status == 0) {
        status =
            uv_cond_timedwait(&bulletins->written, &bulletins->mutex, PATIENCE_MS * 1000000ULL);
    }
    char *text = bulletin->wanted ? NULL : xstrdup(bulletin->text);
    uv_mutex_unlock(&bulletins->mutex);
    return text;
}

void bulletins_end(struct bulletins *bulletins)
{
    uv_mutex_lock(&bulletins->mutex);
    bulletins->ended = true;
    uv_cond_broadcast(&bulletins->written);
    uv_mutex_unlock(&bulletins->mutex);
}

static void release(uv_handle_t *request)
{
    struct bulletins *bulletins = request->data;
    for (size_t kind = 0; kind < BULLETIN_KIND_COUNT; kind++) {
        free(bulletins->items[kind].text);
    }
    uv_cond_destroy(&bulletins->written);
    uv_mutex_destroy(&bulletins->mutex);
    free(bulletins);
}

void bulletins_free(struct bulletins *bulletins)
{
    uv_close((uv_handle_t *)&bulletins->request, release);
}
