#include "space/spec/series.h"

#include "schema/records/elements.h"
#include "space/layout.h"
#include "space/spec/element.h"

struct series {
    struct variable index;
    struct expr *expr;
    enum element_type type;
    uint32_t count;
};

static struct value index_value(const struct variable *index, uint32_t choice, struct arena *arena)
{
    (void)index;
    (void)arena;
    return value_integer(choice);
}

// The index comes first in the scope, so that the spec's own `i` hides it.
static struct series *compile(const struct space *space, const struct json *source,
                              struct error *err)
{
    struct series *series = xcalloc(1, sizeof *series);
    series->index = (struct variable){.name = "i", .count = UINT32_MAX, .compute = index_value};
    struct scope scope = {0};
    *ARRAY_PUSH(scope.variables, scope.count) = &series->index;
    for (size_t i = 0; i < space->scope.count; i++) {
        *ARRAY_PUSH(scope.variables, scope.count) = space->scope.variables[i];
    }
    const cJSON *item = source->item;
    series->expr =
        expr_new(cJSON_IsString(item) ? item->valuestring : number_text(item->valuedouble).text,
                 &scope, err);
    free(scope.variables);
    return series;
}

bool series_uses_index(const struct space *space, const struct json *source)
{
    if (!cJSON_IsString(source->item)) {
        return false;
    }
    struct series *series = compile(space, source, &(struct error){0});
    bool uses = series->expr && expr_uses(series->expr, &series->index);
    series_free(series);
    return uses;
}

struct series *series_new(const struct space *space, const struct json *source,
                          const struct workload_arg *arg, struct error *err)
{
    struct series *series = compile(space, source, err);
    series->type = arg->type;
    series->count = (uint32_t)arg->count;
    bool ok = series->expr && (arg->count < UINT32_MAX ||
                               error_input(err, "an expression fills fewer than 2^32 elements"));
    for (size_t i = 0; ok && i < space->knob_count; i++) {
        ok = !expr_uses(series->expr, &space->knobs[i].variable) ||
             error_input(err, "this is the same for all candidates, so it cannot use a knob");
    }
    if (!ok) {
        json_locate(source, err);
        series_free(series);
        return NULL;
    }
    return series;
}

void series_free(struct series *series)
{
    if (series) {
        expr_free(series->expr);
        free(series);
    }
}

static bool write_element(const struct series *series, uint32_t index, void *data,
                          struct error *err)
{
    struct arena arena = {0};
    struct value value = expr_evaluate(series->expr, &index, &arena);
    arena_clear(&arena);
    if (value.kind == VALUE_FAULT) {
        return expr_blame(series->expr, value, err);
    }
    if (!value_is_number(value)) {
        return error_input(err, "'%.200s' is no number", series->expr->text);
    }
    struct arg_value element = {.real = value_number(value)};
    if (!element_check(series->type, element.real, err)) {
        return false;
    }
    if (!element_infos[series->type].is_real) {
        element.integer = value_is_whole(value) ? value.integer : (int64_t)element.real;
    }
    element_store(series->type, data, index, element);
    return true;
}

bool series_write(const struct series *series, struct text *out, struct error *err)
{
    size_t size = series->count * element_infos[series->type].size;
    *out = (struct text){xcalloc(size + 1, 1), size, size + 1};
    for (uint32_t i = 0; i < series->count; i++) {
        if (!write_element(series, i, out->data, err)) {
            text_clear(out);
            return error_wrap(err, "at i = %u", i);
        }
    }
    return true;
}
