#include "results/report/naming.h"
#include "schema/records/shape.h"

enum {
    SHORT_SHAPE = 4 // Variables.
};

static bool is_measured_here(const struct task_record *task)
{
    struct error ignored;
    struct device device = {0};
    bool here =
        device_from_json(&device, task->device_json, &ignored) && device_is_this_machine(&device);
    device_clear(&device);
    return here;
}

char *naming_command(const struct stored_task *stored, const struct kernel_report_request *request)
{
    const struct task_record *task = stored->task;
    if (task->origin) {
        return NULL;
    }
    const struct spec *spec = request->subject.spec;
    char *shape = shape_json_text(task->shape);
    struct strings words = {0};
    if (spec) {
        strings_add_all(&words, &spec->operands);
    } else {
        strings_format(&words, "%s.json", task->kernel);
    }
    if (*shape && !stored_task_shared_shapes(stored)) {
        strings_add(&words, "--shape");
        strings_add(&words, shape);
    }
    if (request->join || !is_measured_here(task)) {
        strings_add(&words, "--device");
        strings_add(&words, task->device);
    }
    char *line = strings_command_line(&words);
    char *command = xformat("tune try %s%s", line, request->join ? request->join : "");
    free(line);
    strings_clear(&words);
    free(shape);
    return command;
}

static bool varies(const struct shape *shapes, size_t count, const struct shape_variable *variable)
{
    for (size_t i = 0; i < count; i++) {
        const int64_t *value = shape_get(&shapes[i], variable->name);
        if (!value || *value != variable->value) {
            return true;
        }
    }
    return false;
}

// `known` remembers which names vary.
static char *label_of(const struct shape *shapes, size_t count, const struct shape *shape,
                      struct map *known)
{
    struct shape varying = {0};
    for (size_t i = 0; shape->count > SHORT_SHAPE && i < shape->count; i++) {
        const struct shape_variable *variable = &shape->variables[i];
        bool is_new = false;
        union map_value *is_varying =
            map_put(known, variable->name, strlen(variable->name), &is_new);
        is_varying->number = is_new ? varies(shapes, count, variable) : is_varying->number;
        if (is_varying->number) {
            shape_set(&varying, variable->name, variable->value);
        }
    }
    char *label = shape_text(varying.count ? &varying : shape);
    shape_clear(&varying);
    return label;
}

void naming_label_tasks(struct kernel_report *report)
{
    struct error ignored;
    struct map known = {0};
    size_t count = report->task_count;
    struct shape *shapes = xcalloc(count, sizeof *shapes);
    for (size_t i = 0; i < count; i++) {
        shape_from_json(&shapes[i], report->tasks[i].record.shape, &ignored);
    }
    for (size_t i = 0; i < count; i++) {
        report->tasks[i].label = label_of(shapes, count, &shapes[i], &known);
    }
    for (size_t i = 0; i < count; i++) {
        shape_clear(&shapes[i]);
    }
    free(shapes);
    map_clear(&known, NULL);
}
