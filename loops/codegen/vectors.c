#include "loops/codegen/vectors.h"

struct function {
    const char *name;
    const char *macro;
    size_t arity;
    bool is_exact; // The others are within a few units in the last place.
};

static const struct function functions[] = {
    {"fabs", "TUNE_FABS", 1, true},  {"fabsf", "TUNE_FABS", 1, true},
    {"abs", "TUNE_ABS", 1, true},    {"labs", "TUNE_ABS", 1, true},
    {"fmin", "TUNE_FMIN", 2, true},  {"fminf", "TUNE_FMIN", 2, true},
    {"fmax", "TUNE_FMAX", 2, true},  {"fmaxf", "TUNE_FMAX", 2, true},
    {"exp", "TUNE_EXP", 1, false},   {"expf", "TUNE_EXPF", 1, false},
    {"logf", "TUNE_LOGF", 1, false}, {"tanhf", "TUNE_TANHF", 1, false},
};

struct ir_type mask_type(struct ir_type type)
{
    return (struct ir_type){IR_SIGNED, type.bytes};
}

const char *vector_type(struct generator *generator, struct ir_type type, int lanes)
{
    const char *kind = type.kind == IR_REAL ? "f" : type.kind == IR_SIGNED ? "i" : "u";
    char *name = xformat("%s%ux%d", kind, 8 * type.bytes, lanes);
    while (strings_contain(generator->code.reserved, name)) {
        name = xformat("%s_", name);
    }
    // `long` and `long long` are one type here, and two to the compiler's alias analysis.
    bool is_ambiguous = type.kind != IR_REAL && type.bytes == 8;
    strings_add_unique(
        &generator->types,
        xformat("typedef %s %s __attribute__((vector_size(%u), aligned(%u), unused%s));",
                ir_type_name(type), name, type.bytes * lanes, type.bytes,
                is_ambiguous ? ", may_alias" : ""));
    return name;
}

const char *vector_type_in(const struct scope *scope, struct ir_type type)
{
    return vector_type(scope->generator, type, scope->lockstep.lanes);
}

const char *vector_splat(const struct scope *scope, struct ir_type type, const char *scalar)
{
    // Subtracting keeps a negative zero, which adding would not.
    return xformat("(%s - (%s){0})", scalar, vector_type_in(scope, type));
}

const char *vector_of(const struct scope *scope, struct ir_type type, const struct strings *lanes)
{
    return xformat("((%s){%s})", vector_type_in(scope, type), strings_join(lanes, ", "));
}

const char *vector_variable(const struct scope *scope, struct ir_type type, const char *value)
{
    if (text_is_identifier(value)) {
        return value;
    }
    struct code *code = &scope->generator->code;
    const char *name = code_name(code, "value");
    code_line(code, "const %s %s = %s;", vector_type_in(scope, type), name, code_bare(value));
    return name;
}

const char *vector_reversed(const struct scope *scope, struct ir_type type, const char *vector)
{
    const char *name = vector_variable(scope, type, vector);
    struct strings lanes = {0};
    for (int lane = scope->lockstep.lanes; lane-- > 0;) {
        strings_format(&lanes, "%s[%d]", name, lane);
    }
    return vector_of(scope, type, &lanes);
}

// Integers change size by one step at a time, since gcc does larger steps lane by lane.
const char *vector_convert(const struct scope *scope, struct ir_type from, struct ir_type to,
                           const char *vector)
{
    if (from.kind == to.kind && from.bytes == to.bytes) {
        return vector;
    }
    struct ir_type step = to;
    if (from.kind != IR_REAL && (to.kind == IR_REAL ? from.bytes < 4 : to.bytes > 2 * from.bytes)) {
        step = (struct ir_type){IR_SIGNED, 2 * from.bytes};
    } else if (to.kind != IR_REAL && from.kind == IR_REAL && to.bytes < 4) {
        step = (struct ir_type){IR_SIGNED, 4};
    } else if (to.kind != IR_REAL && from.kind != IR_REAL && from.bytes > 2 * to.bytes) {
        step = (struct ir_type){from.kind, from.bytes / 2};
    }
    return vector_convert(
        scope, step, to,
        xformat("__builtin_convertvector(%s, %s)", code_bare(vector), vector_type_in(scope, step)));
}

const char *vector_blend(const struct scope *scope, struct ir_type type, const char *mask,
                         const char *first, const char *second)
{
    return xformat("TUNE_SELECT(%s, %s, %s, %s, %s)", vector_type_in(scope, type),
                   vector_type_in(scope, mask_type(type)),
                   vector_variable(scope, mask_type(type), mask), first, second);
}

static const struct function *find_function(const struct scope *scope, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (strcmp(functions[i].name, name) == 0 &&
            (functions[i].is_exact || scope->generator->config->plan->reorder)) {
            return &functions[i];
        }
    }
    return NULL;
}

bool vector_has_function(const struct scope *scope, const char *function)
{
    return find_function(scope, function);
}

const char *vector_call(const struct scope *scope, struct ir_type type, const char *function,
                        const char *const *arguments)
{
    const struct function *found = find_function(scope, function);
    struct text text = {0};
    text_format(&text, "%s(%s, %s", found->macro, vector_type_in(scope, type),
                vector_type_in(scope, mask_type(type)));
    for (size_t i = 0; i < found->arity; i++) {
        text_format(&text, ", %s", vector_variable(scope, type, arguments[i]));
    }
    text_add(&text, ")");
    return text_take(&text);
}
