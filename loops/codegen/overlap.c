#include "loops/codegen/overlap.h"

#include "loops/codegen/bounds.h"
#include "loops/codegen/storage.h"

struct span {
    const struct ir_variable *variable;
    const struct array *array; // Null for a parameter of the region.
    const char *name;          // Of its first and last address, once they are declared.
};

// A pointer that may have been made from any other in the function.
static bool is_derived(const struct model *model, const struct ir_variable *variable)
{
    return variable->is_pointer &&
           (variable->storage != IR_PARAMETER || function_may_change(model->function, variable));
}

static bool may_point_to(const struct model *model, const struct ir_variable *pointer,
                         const struct ir_variable *other)
{
    if (!pointer->is_pointer) {
        return false;
    }
    bool is_reachable = other->is_pointer || other->storage == IR_GLOBAL;
    if (is_derived(model, pointer) || is_derived(model, other)) {
        return is_reachable || other->rank;
    }
    return is_reachable && !pointer->is_restrict && !other->is_restrict;
}

static char *corner(const struct array *array, const char *const *indices)
{
    struct text text = {0};
    text_add(&text, array->name);
    for (size_t d = 0; d < array->rank; d++) {
        const struct dimension *dimension = &array->dimensions[d];
        bool continues = d && dimension[-1].subscript == dimension->subscript;
        text_add(&text, continues ? " + " : "[");
        text_add(&text, dimension->stride
                            ? xformat("(long)(%s) * %s", indices[d], dimension->stride)
                            : xformat("%s]", indices[d]));
    }
    return text_take(&text);
}

static const char *declared(const struct code_scope *top, struct span *span)
{
    if (span->name) {
        return span->name;
    }
    const char *ends[2][MAX_DEPTH];
    for (size_t d = 0; span->array && d < span->array->rank; d++) {
        const struct range range = storage_index_range(top, span->array, d);
        ends[0][d] = range.low;
        ends[1][d] = range.high;
    }
    struct code *code = &top->generator->code;
    const char *name = span->variable->name;
    span->name = code_name(code, "%s_span", name);
    code_line(code, "const void *const %s[] = {&%s, &%s + 1};", span->name,
              span->array ? corner(span->array, ends[0]) : name,
              span->array ? corner(span->array, ends[1]) : name);
    return span->name;
}

static bool is_written(const struct span *span)
{
    return span->array && span->array->is_written;
}

void overlap_add_conditions(const struct code_scope *top, struct strings *conditions)
{
    const struct model *model = top->generator->model;
    struct span *spans = NULL;
    size_t count = 0;
    for (size_t a = 0; a < model->array_count; a++) {
        const struct array *array = model->arrays[a];
        if (array->variable && array->users) {
            *ARRAY_PUSH(spans, count) = (struct span){array->variable, array, NULL};
        }
    }
    for (size_t v = 0; v < model->function->variable_count; v++) {
        const struct ir_variable *variable = model->function->variables[v];
        if (variable->storage == IR_GLOBAL && model_has_parameter(model, variable)) {
            *ARRAY_PUSH(spans, count) = (struct span){variable, NULL, NULL};
        }
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 1; j < count; j++) {
            if ((is_written(&spans[i]) || is_written(&spans[j])) &&
                (may_point_to(model, spans[i].variable, spans[j].variable) ||
                 may_point_to(model, spans[j].variable, spans[i].variable))) {
                const char *first = declared(top, &spans[i]);
                strings_format(conditions, "TUNE_APART(%s, %s)", first, declared(top, &spans[j]));
            }
        }
    }
}
