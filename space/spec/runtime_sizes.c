#include "space/spec/runtime_sizes.h"

#include "space/expr/expr.h"
#include "space/spec/args.h"
#include "space/spec/tokens.h"

static bool is_passed_as_integer(const struct spec *spec, const char *variable)
{
    bool found = false;
    for (size_t i = 0; i < spec->arg_count; i++) {
        const struct spec_arg *arg = &spec->args[i];
        found |= arg->role == ARG_SCALAR && !element_infos[arg->type].is_real &&
                 expr_mentions(arg->amount, variable);
    }
    return found;
}

// `code` may be null.
static bool has_name(const char *code, const char *name)
{
    TOKEN_EACH(token, code && strstr(code, name) ? code : "") {
        if (token.kind == TOKEN_NAME && token_is(&token, name)) {
            return true;
        }
    }
    return false;
}

static bool reaches_code(const struct spec *spec, const char *const *code, size_t code_count,
                         const char *variable)
{
    bool is_macro = !args_pass(spec, variable);
    char *macro = xformat("%s%s", spec->macro_prefix, variable);
    char *placeholder = xformat("{%s}", variable);
    bool reaches = is_macro && has_name(spec->instance, macro);
    for (size_t i = 0; is_macro && i < spec->launches.count; i++) {
        reaches = reaches || has_name(spec->launches.items[i].entry, macro);
    }
    for (size_t i = 0; i < spec->flags.count; i++) {
        const char *flag = spec->flags.items[i];
        reaches = reaches || strstr(flag, placeholder) || (is_macro && has_name(flag, macro));
    }
    for (size_t i = 0; i < code_count; i++) {
        reaches = reaches || (is_macro && has_name(code[i], macro)) ||
                  command_mentions(spec, code[i], variable);
    }
    free(placeholder);
    free(macro);
    return reaches;
}

void runtime_sizes_find(const struct spec *spec, const char *const *code, size_t code_count,
                        struct spec_manifest *out)
{
    struct json root = json_root(spec->document);
    const struct shape *shape = &spec->shapes[0].shape;
    for (size_t i = 0; i < shape->count; i++) {
        const char *variable = shape->variables[i].name;
        if (!is_passed_as_integer(spec, variable) ||
            reaches_code(spec, code, code_count, variable)) {
            continue;
        }
        strings_add(&out->audited_sizes, variable);
        // A value that a knob has on one shape, such as a split of it, it may lack on another.
        if (!spec->generate.count && !space_values_depend_on(&root, variable)) {
            strings_add(&out->runtime_sizes, variable);
        }
    }
}
