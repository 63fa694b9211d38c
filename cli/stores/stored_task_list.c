#include "cli/stores/stored_task_list.h"

#include "schema/records/cost.h"
#include "schema/records/shape.h"

enum {
    WIDEST_SHAPE = 60
};

bool stored_task_filter_read(struct stored_task_filter *out, const struct arguments *args,
                             struct error *err)
{
    out->id = arguments_integer(args, "task", 0);
    out->device = arguments_text(args, "device", NULL);
    out->with_history = arguments_has(args, "task");
    return shape_parse(&out->shape, arguments_text(args, "shape", ""), err);
}

struct listing stored_task_list_new(bool as_json)
{
    static const char *const headings[] = {
        "KERNEL", "VERSION", "SHAPE", "TRIALS", "OK", "BEST", "STATE", "DEVICE", "COMPILER", NULL,
    };
    return (struct listing){.headings = headings, .as_json = as_json};
}

static void add_row(struct listing *listing, const struct stored_task *stored)
{
    const struct task_record *task = stored->task;
    size_t shared = stored_task_shared_shapes(stored);
    char *shape = shared ? xformat("%zu shapes", shared) : shape_json_text(task->shape);
    listing_cell(listing, "%s", task->kernel);
    listing_cell(listing, "%.*s", task->origin ? 32 : 8,
                 task->origin ? task->origin : task->version);
    listing_cell(listing, "%.*s%s", WIDEST_SHAPE, *shape ? shape : "-",
                 strlen(shape) > WIDEST_SHAPE ? "..." : "");
    listing_cell(listing, "%lld", (long long)stored->counts.trials);
    listing_cell(listing, "%lld", (long long)stored->counts.ok);
    const struct short_text best = cost_text(stored->best_cost, task->objective);
    listing_cell(listing, "%s", stored->best_config ? best.text : "-");
    listing_cell(listing, "%s", standing_name(stored->standing));
    listing_cell(listing, "%s", task->device);
    listing_cell(listing, "%s", *task->compiler ? task->compiler : "-");
    free(shape);
}

static void print_object(const struct stored_task *stored)
{
    const struct task_record *task = stored->task;
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "kernel", task->kernel);
    cJSON_AddStringToObject(object, task->origin ? "imported" : "version",
                            task->origin ? task->origin : task->version);
    cJSON_AddRawToObject(object, "shape", task->shape);
    cJSON_AddStringToObject(object, "device", task->device);
    cJSON_AddStringToObject(object, "compiler", task->compiler);
    cJSON_AddStringToObject(object, "state", standing_name(stored->standing));
    cJSON_AddBoolToObject(object, "stale", standing_is_stale(stored->standing));
    cJSON_AddNumberToObject(object, "trials", (double)stored->counts.trials);
    cJSON_AddNumberToObject(object, "ok", (double)stored->counts.ok);
    if (stored->best_config) {
        cJSON *best = cJSON_AddObjectToObject(object, "best");
        cJSON_AddRawToObject(best, "config", stored->best_config);
        cost_add(best, "time_ns", stored->best_cost, task->objective);
        cJSON_AddBoolToObject(best, "audited", stored->audited);
        struct strings lines = strings_of_lines(stored->assumptions);
        cJSON *assumptions = cJSON_AddArrayToObject(best, "assumptions");
        for (size_t i = 0; i < lines.count; i++) {
            cJSON_AddItemToArray(assumptions, cJSON_CreateString(lines.items[i]));
        }
        strings_clear(&lines);
    } else {
        cJSON_AddNullToObject(object, "best");
    }
    listing_json(object);
}

void stored_task_list_add(struct listing *listing, const struct stored_task *stored)
{
    if (listing->as_json) {
        print_object(stored);
    } else {
        add_row(listing, stored);
    }
}
