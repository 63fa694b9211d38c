#include <inttypes.h>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/listing.h"

static cJSON *worker_json(const struct worker_status *worker)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "name", worker->name);
    cJSON_AddStringToObject(object, "device", worker->device);
    cJSON_AddStringToObject(object, "state", worker->state);
    cJSON_AddNumberToObject(object, "trials", (double)worker->trials);
    if (worker->pace > 0) {
        cJSON_AddNumberToObject(object, "pace", worker->pace);
    }
    cJSON_AddNumberToObject(object, "silent_s", worker->silent_s);
    return object;
}

static void add_row(struct listing *listing, const struct worker_status *worker)
{
    listing_cell(listing, "%s", worker->name);
    listing_cell(listing, "%s", worker->state);
    listing_cell(listing, "%" PRIu64, worker->trials);
    listing_cell(listing, worker->pace > 0 ? "%.2f" : "-", worker->pace);
    listing_cell(listing, "%s ago", span_text(worker->silent_s).text);
    listing_cell(listing, "%s", worker->device);
}

static bool run(const struct arguments *args, struct error *err)
{
    static const char *const headings[] = {"NAME",  "STATE",  "TRIALS", "PACE",
                                           "HEARD", "DEVICE", NULL};
    struct listing listing = {headings, .as_json = arguments_has(args, "json")};
    struct reply reply;
    bool ok = console_ask(args, &(struct request){.kind = REQUEST_WORKERS}, &reply, err);
    for (size_t i = 0; ok && i < reply.worker_count; i++) {
        if (listing.as_json) {
            listing_json(worker_json(&reply.workers[i]));
        } else {
            add_row(&listing, &reply.workers[i]);
        }
    }
    if (ok) {
        listing_finish(&listing, "There are no workers. `tune-worker --join FILE` starts one.");
    }
    reply_clear(&reply);
    return ok;
}

static const struct option options[] = {OPTION_JOIN, OPTION_JSON, {0}};

const struct command command_workers = {
    .name = "workers",
    .group = GROUP_FARM,
    .usage.summary = "List a server's workers, their devices and how steady they are.",
    .usage.details =
        "PACE is a worker's latest time for a known kernel, over the usual time: at 1.20\n"
        "it is a fifth slower. `tune run --device` takes any part of DEVICE.",
    .usage.example = "tune workers --join admin.token",
    .usage.options = options,
    .run = run,
};
