#include "daemon/web/status_page.h"

#include "base/clock.h"

enum {
    FRESH_MS = 250,
    PATIENCE_MS = 5000,
};

struct status_page {
    char *text;
    uint64_t written_at;
    bool wanted;
};

struct status_pages {
    struct farm farm;
    uv_async_t request;
    uv_mutex_t mutex;
    uv_cond_t written;
    struct status_page items[STATUS_PAGE_KIND_COUNT];
    bool ended;
};

// Anyone may ask for this, so it names no cause.
static void write_health(const struct farm *farm, struct text *out)
{
    text_add(out, farm->services->phase != SERVER_SERVING ? "stopping\n"
                  : farm->services->trouble               ? "paused\n"
                                                          : "ok\n");
}

static void write_wanted(uv_async_t *request)
{
    static void (*const writers[STATUS_PAGE_KIND_COUNT])(const struct farm *, struct text *) = {
        [STATUS_PAGE_HEALTH] = write_health,
        [STATUS_PAGE_FARM] = status_page_write_farm,
        [STATUS_PAGE_METRICS] = status_page_write_metrics,
    };
    struct status_pages *status_pages = request->data;
    uv_mutex_lock(&status_pages->mutex);
    status_pages->ended =
        status_pages->ended || status_pages->farm.services->phase == SERVER_CLOSING;
    for (size_t kind = 0; !status_pages->ended && kind < STATUS_PAGE_KIND_COUNT; kind++) {
        struct status_page *status_page = &status_pages->items[kind];
        if (status_page->wanted) {
            struct text text = {0};
            writers[kind](&status_pages->farm, &text);
            free(status_page->text);
            *status_page = (struct status_page){text_take(&text), clock_now_ms(), false};
        }
    }
    uv_cond_broadcast(&status_pages->written);
    uv_mutex_unlock(&status_pages->mutex);
}

struct status_pages *status_pages_new(struct farm farm)
{
    struct status_pages *status_pages = xcalloc(1, sizeof *status_pages);
    status_pages->farm = farm;
    uv_mutex_init(&status_pages->mutex);
    uv_cond_init(&status_pages->written);
    uv_async_init(&farm.services->loop, &status_pages->request, write_wanted);
    uv_unref((uv_handle_t *)&status_pages->request);
    status_pages->request.data = status_pages;
    return status_pages;
}

char *status_pages_fetch(struct status_pages *status_pages, enum status_page_kind kind)
{
    struct status_page *status_page = &status_pages->items[kind];
    uv_mutex_lock(&status_pages->mutex);
    if (!status_page->text || clock_now_ms() - status_page->written_at > FRESH_MS) {
        status_page->wanted = true;
        uv_async_send(&status_pages->request);
    }
    int status = 0;
    while (status_page->wanted && !status_pages->ended && status == 0) {
        status = uv_cond_timedwait(&status_pages->written, &status_pages->mutex,
                                   PATIENCE_MS * 1000000ULL);
    }
    char *text = status_page->wanted ? NULL : xstrdup(status_page->text);
    uv_mutex_unlock(&status_pages->mutex);
    return text;
}

void status_pages_end(struct status_pages *status_pages)
{
    uv_mutex_lock(&status_pages->mutex);
    status_pages->ended = true;
    uv_cond_broadcast(&status_pages->written);
    uv_mutex_unlock(&status_pages->mutex);
}

static void release(uv_handle_t *request)
{
    struct status_pages *status_pages = request->data;
    for (size_t kind = 0; kind < STATUS_PAGE_KIND_COUNT; kind++) {
        free(status_pages->items[kind].text);
    }
    uv_cond_destroy(&status_pages->written);
    uv_mutex_destroy(&status_pages->mutex);
    free(status_pages);
}

void status_pages_free(struct status_pages *status_pages)
{
    uv_close((uv_handle_t *)&status_pages->request, release);
}
