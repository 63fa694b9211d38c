#include "loops/codegen/maths.h"

#include "loops/codegen/vectors.h"

// Those that a macro computes.
struct inlined {
    const char *name;
    const char *macro;
    bool is_exact; // The others are within two units in the last place.
};

static const struct inlined inlined[] = {
    {"fabs", "TUNE_FABS", true},  {"fabsf", "TUNE_FABS", true}, {"abs", "TUNE_ABS", true},
    {"labs", "TUNE_ABS", true},   {"fmin", "TUNE_FMIN", true},  {"fminf", "TUNE_FMIN", true},
    {"fmax", "TUNE_FMAX", true},  {"fmaxf", "TUNE_FMAX", true}, {"exp", "TUNE_EXP", false},
    {"expf", "TUNE_EXPF", false},
};

// Those that glibc's libmvec has for x86-64, within four units, by the version of glibc 2 that
// added them. Each has a twin for floats.
struct vectorised {
    const char *name;
    int since;
};

static const struct vectorised vectorised[] = {
    {"sin", 22},   {"cos", 22},   {"log", 22},   {"pow", 22},   {"tan", 35},  {"asin", 35},
    {"acos", 35},  {"atan", 35},  {"atan2", 35}, {"sinh", 35},  {"cosh", 35}, {"tanh", 35},
    {"asinh", 35}, {"acosh", 35}, {"atanh", 35}, {"erf", 35},   {"erfc", 35}, {"exp2", 35},
    {"expm1", 35}, {"log2", 35},  {"log10", 35}, {"log1p", 35}, {"cbrt", 35}, {"hypot", 35},
};

static const char *each_lane(const char *type, const char *function,
                             const struct strings *arguments)
{
    return xformat("TUNE_EACH_LANE(%s, %s, %s[l_])", type, function,
                   strings_join(arguments, "[l_], "));
}

static int libmvec_version(struct ir_type type, const char *function)
{
    for (size_t i = 0; i < COUNT_OF(vectorised); i++) {
        const char *name = vectorised[i].name;
        if (strcmp(function, type.bytes == sizeof(float) ? xformat("%sf", name) : name) == 0) {
            return vectorised[i].since;
        }
    }
    return 0;
}

// Defines a macro for the region, which calls libmvec where that can be done.
static const char *libmvec_macro(const struct code_scope *scope, struct ir_type type,
                                 const char *function, size_t arity)
{
    const char *vector = vector_type_in(scope, type);
    int lanes = scope->lockstep.lanes;
    size_t bytes = (size_t)lanes * type.bytes;
    const char *extension = bytes == 64 ? "__AVX512F__" : bytes == 32 ? "__AVX2__" : "__SSE2__";
    const char *symbol = xformat("_ZGV%cN%d%s_%s",
                                 bytes == 64   ? 'e'
                                 : bytes == 32 ? 'd'
                                               : 'b',
                                 lanes, arity == 2 ? "vv" : "v", function);
    const char *macro = xformat("TUNE_%s_%d", function, lanes);
    struct strings names = {0};
    strings_split(&names, arity == 2 ? "a b" : "a", " ");
    const char *list = strings_join(&names, ", ");
    strings_add_unique(&scope->generator->declarations,
                       xformat("#if defined __x86_64__ && defined %s && defined __GLIBC_MINOR__ && "
                               "__GLIBC_MINOR__ >= %d\n"
                               "        extern %s %s(%s%s%s) __attribute__((const));\n"
                               "        #define %s(%s) %s(%s)\n"
                               "        #else\n"
                               "        #define %s(%s) %s\n"
                               "        #endif",
                               extension, libmvec_version(type, function), vector, symbol, vector,
                               arity == 2 ? ", " : "", arity == 2 ? vector : "", macro, list,
                               symbol, list, macro, list, each_lane(vector, function, &names)));
    return macro;
}

const char *maths_call(const struct code_scope *scope, struct ir_type type, const char *function,
                       const struct strings *arguments)
{
    bool may_round = scope->generator->config->plan->reorder;
    const char *vector = vector_type_in(scope, type);
    const char *list = strings_join(arguments, ", ");
    for (size_t i = 0; i < COUNT_OF(inlined); i++) {
        if (strcmp(inlined[i].name, function) == 0 && (inlined[i].is_exact || may_round)) {
            return xformat("%s(%s, %s, %s)", inlined[i].macro, vector,
                           vector_type_in(scope, mask_type(type)), list);
        }
    }
    size_t bytes = (size_t)scope->lockstep.lanes * type.bytes;
    if (may_round && libmvec_version(type, function) && bytes >= 16 && bytes <= 64) {
        return xformat("%s(%s)", libmvec_macro(scope, type, function, arguments->count), list);
    }
    return each_lane(vector, function, arguments);
}
