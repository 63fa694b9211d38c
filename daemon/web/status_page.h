// Texts on the server's present state. Only the loop's thread may write them, and it does so only
// when another thread asks, and at most a few times a second.
#pragma once

#include "daemon/web/web.h"

enum status_page_kind {
    STATUS_PAGE_HEALTH, // "ok", "paused" or "stopping", and a newline.
    STATUS_PAGE_FARM,   // Jobs and workers, as JSON.
    STATUS_PAGE_METRICS,
    STATUS_PAGE_KIND_COUNT,
};

struct status_pages;

NEVER_NULL struct status_pages *status_pages_new(struct farm farm);

// From any other thread. To be freed. Null if the loop is stuck for seconds, or has ended.
char *status_pages_fetch(struct status_pages *status_pages, enum status_page_kind kind);

// Turns away the threads that wait, and those that come later.
void status_pages_end(struct status_pages *status_pages);

// Once no other thread uses it. The loop finishes this.
void status_pages_free(struct status_pages *status_pages);

void status_page_write_farm(const struct farm *farm, struct text *out);
void status_page_write_metrics(const struct farm *farm, struct text *out);
