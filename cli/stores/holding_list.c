#include "cli/stores/holding_list.h"

#include "cli/cost.h"
#include "cli/summary_audit.h"
#include "schema/records/shape.h"

enum {
    WIDEST_SHAPE = 60
};

struct listing holding_list_new(bool as_json)
{
    static const char *const headings[] = {
        "KERNEL", "VERSION", "SHAPE", "TRIALS", "OK", "BEST", "STATE", "DEVICE", "COMPILER", NULL,
    };
    return (struct listing){.headings = headings, .as_json = as_json};
}

static void add_row(struct listing *listing, const struct holding *holding)
{
    const struct task_record *task = holding->task;
    char *shape = shape_json_text(task->shape);
    listing_cell(listing, "%s", task->kernel);
    listing_cell(listing, "%.*s", task->origin ? 32 : 8,
                 task->origin ? task->origin : task->version);
    listing_cell(listing, "%.*s%s", WIDEST_SHAPE, *shape ? shape : "-",
                 strlen(shape) > WIDEST_SHAPE ? "..." : "");
    listing_cell(listing, "%lld", (long long)holding->counts.trials);
    listing_cell(listing, "%lld", (long long)holding->counts.ok);
    const struct short_text best = cost_text(holding->best_ns, task->objective, task->maximize);
    listing_cell(listing, "%s", holding->best_config ? best.text : "-");
    listing_cell(listing, "%s", standing_name(holding->standing));
    listing_cell(listing, "%s", task->device);
    listing_cell(listing, "%s", *task->compiler ? task->compiler : "-");
    free(shape);
}

static void print_object(const struct holding *holding)
{
    const struct task_record *task = holding->task;
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "kernel", task->kernel);
    cJSON_AddStringToObject(object, task->origin ? "imported" : "version",
                            task->origin ? task->origin : task->version);
    cJSON_AddRawToObject(object, "shape", task->shape);
    cJSON_AddStringToObject(object, "device", task->device);
    cJSON_AddStringToObject(object, "compiler", task->compiler);
    cJSON_AddStringToObject(object, "state", standing_name(holding->standing));
    cJSON_AddBoolToObject(object, "stale", standing_is_stale(holding->standing));
    cJSON_AddNumberToObject(object, "trials", (double)holding->counts.trials);
    cJSON_AddNumberToObject(object, "ok", (double)holding->counts.ok);
    if (holding->best_config) {
        cJSON *best = cJSON_AddObjectToObject(object, "best");
        cJSON_AddRawToObject(best, "config", holding->best_config);
        cost_add(best, "time_ns", holding->best_ns, task->objective, task->maximize);
        cJSON_AddBoolToObject(best, "audited", holding->audited);
        char *assumptions = assumptions_json(holding->assumptions);
        cJSON_AddRawToObject(best, "assumptions", assumptions);
        free(assumptions);
    } else {
        cJSON_AddNullToObject(object, "best");
    }
    listing_json(object);
}

void holding_list_add(struct listing *listing, const struct holding *holding)
{
    if (listing->as_json) {
        print_object(holding);
    } else {
        add_row(listing, holding);
    }
}
