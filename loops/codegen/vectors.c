#include "loops/codegen/vectors.h"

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
        &generator->declarations,
        xformat("typedef %s %s __attribute__((vector_size(%u), aligned(%u), unused%s));",
                ir_type_name(type), name, type.bytes * lanes, type.bytes,
                is_ambiguous ? ", may_alias" : ""));
    return name;
}

const char *vector_type_in(const struct code_scope *scope, struct ir_type type)
{
    return vector_type(scope->generator, type, scope->lockstep.lanes);
}

const char *vector_splat(const struct code_scope *scope, struct ir_type type, const char *scalar)
{
    // Subtracting keeps a negative zero, which adding would not.
    return xformat("(%s - (%s){0})", scalar, vector_type_in(scope, type));
}

const char *vector_of(const struct code_scope *scope, struct ir_type type,
                      const struct strings *lanes)
{
    return xformat("((%s){%s})", vector_type_in(scope, type), strings_join(lanes, ", "));
}

const char *vector_variable(const struct code_scope *scope, struct ir_type type, const char *value)
{
    if (text_is_identifier(value)) {
        return value;
    }
    struct code *code = &scope->generator->code;
    const char *name = code_name(code, "value");
    code_line(code, "const %s %s = %s;", vector_type_in(scope, type), name, code_bare(value));
    return name;
}

const char *vector_reversed(const struct code_scope *scope, struct ir_type type, const char *vector)
{
    const char *name = vector_variable(scope, type, vector);
    struct strings lanes = {0};
    for (int lane = scope->lockstep.lanes; lane-- > 0;) {
        strings_format(&lanes, "%s[%d]", name, lane);
    }
    return vector_of(scope, type, &lanes);
}

// gcc makes one instruction of a list of lanes, and several of __builtin_convertvector().
static const char *resized(const struct code_scope *scope, struct ir_type from, struct ir_type to,
                           const char *vector)
{
    int count = scope->lockstep.lanes;
    struct strings lanes = {0};
    for (int lane = 0; lane < count; lane++) {
        strings_format(&lanes, "x[%d]", lane);
    }
    strings_add_unique(&scope->generator->declarations,
                       xformat("#define TUNE_LANES_%d(x) %s", count, strings_join(&lanes, ", ")));
    return xformat("((%s){TUNE_LANES_%d(%s)})", vector_type_in(scope, to), count,
                   vector_variable(scope, from, vector));
}

const char *vector_convert(const struct code_scope *scope, struct ir_type from, struct ir_type to,
                           const char *vector)
{
    if (from.kind == to.kind && from.bytes == to.bytes) {
        return vector;
    }
    bool changes_kind = (from.kind == IR_REAL) != (to.kind == IR_REAL);
    if (!changes_kind && from.bytes != to.bytes) {
        return resized(scope, from, to, vector);
    }
    if (changes_kind && (from.bytes < sizeof(int) || to.bytes < sizeof(int))) {
        const struct ir_type step = {IR_SIGNED, sizeof(int)};
        return vector_convert(scope, step, to, vector_convert(scope, from, step, vector));
    }
    return xformat("__builtin_convertvector(%s, %s)", code_bare(vector), vector_type_in(scope, to));
}

const char *vector_blend(const struct code_scope *scope, struct ir_type type, const char *mask,
                         const char *first, const char *second)
{
    return xformat("TUNE_SELECT(%s, %s, %s, %s, %s)", vector_type_in(scope, type),
                   vector_type_in(scope, mask_type(type)),
                   vector_variable(scope, mask_type(type), mask), first, second);
}
