#include "schema/store/query.h"

const struct store_field task_fields[] = {
    FIELD(task_record, id, FIELD_INTEGER),
    FIELD(task_record, kernel, FIELD_KEY),
    FIELD(task_record, version, FIELD_KEY),
    FIELD(task_record, shape, FIELD_KEY),
    FIELD(task_record, device, FIELD_KEY),
    FIELD(task_record, compiler, FIELD_KEY),
    FIELD(task_record, device_json, FIELD_TEXT),
    FIELD(task_record, backend, FIELD_TEXT),
    FIELD(task_record, macro_prefix, FIELD_TEXT),
    FIELD(task_record, default_config, FIELD_TEXT),
    FIELD(task_record, reference_candidate, FIELD_TEXT),
    FIELD(task_record, flops, FIELD_REAL),
    FIELD(task_record, generation, FIELD_INTEGER),
    FIELD(task_record, doubted, FIELD_BOOL),
    FIELD(task_record, opened_at, FIELD_REAL),
    FIELD(task_record, spec, FIELD_TEXT),
    {"objective", FIELD_TEXT, offsetof(struct task_record, objective.name)},
    {"maximize", FIELD_BOOL, offsetof(struct task_record, objective.maximize)},
    FIELD(task_record, origin, FIELD_TEXT),
    FIELD(task_record, details, FIELD_TEXT),
    FIELD(task_record, superseded, FIELD_BOOL),
    FIELD(task_record, finished, FIELD_BOOL),
    FIELD(task_record, has_results, FIELD_BOOL),
    {0},
};

// Null unless the field is a string.
static char **string_of(struct task_record *task, const struct store_field *field)
{
    bool is_string = field->type == FIELD_TEXT || field->type == FIELD_KEY;
    return is_string ? (char **)((char *)task + field->offset) : NULL;
}

struct task_record task_record_copy(const struct task_record *task)
{
    struct task_record copy = *task;
    for (const struct store_field *field = task_fields; field->name; field++) {
        char **string = string_of(&copy, field);
        if (string) {
            *string = xstrdup(*string);
        }
    }
    return copy;
}

void task_record_clear(struct task_record *task)
{
    for (const struct store_field *field = task_fields; field->name; field++) {
        char **string = string_of(task, field);
        free(string ? *string : NULL);
    }
    *task = (struct task_record){0};
}

void task_records_clear(struct task_records *tasks)
{
    for (size_t i = 0; i < tasks->count; i++) {
        task_record_clear(&tasks->items[i]);
    }
    free(tasks->items);
    *tasks = (struct task_records){0};
}

bool query_task(struct store *store, const char *name, const struct task_record *key,
                struct task_record *out, struct error *err)
{
    struct task_record row = {0};
    struct sql_query query = query_start(store, name, task_fields, key);
    query_next(&query, &row);
    *out = task_record_copy(&row);
    return query_end(&query, err);
}
