#include "toolchain/signature.h"

#include "space/spec/element.h"
#include "toolchain/declaration.h"

struct parameter {
    const struct c_token *first;
    const struct c_token *end;
    bool is_pointer;
    bool is_known; // Its type, or the one that it points to, is `type`.
    enum element_type type;
};

static bool is_qualifier(const struct c_token *token)
{
    static const char *const words[] = {"const", "volatile", "register", "std", ":"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (token_is(token, words[i])) {
            return true;
        }
    }
    return false;
}

static struct parameter read_parameter(const struct c_token *first)
{
    struct parameter parameter = {.first = first, .end = tokens_find(first, ",")};
    const struct c_token *mark = first;
    while (mark < parameter.end && !token_is_mark(mark, "*&([")) {
        mark++;
    }
    for (const struct c_token *token = mark; token < parameter.end; token++) {
        parameter.is_pointer = parameter.is_pointer || token_is_mark(token, "*&[");
    }
    // Unless punctuation parts them, the last word is the name.
    const struct c_token *type_end = token_is_mark(mark, "*&(") ? mark : mark - 1;
    struct text type = {0};
    for (const struct c_token *token = first; token < type_end; token++) {
        if (!is_qualifier(token)) {
            text_format(&type, "%s%.*s", type.length ? " " : "", (int)token->length, token->start);
        }
    }
    struct error ignored;
    parameter.is_known = type.data && element_parse(type.data, &parameter.type, &ignored);
    text_clear(&type);
    return parameter;
}

// False if directives, macros or templates may change how many parameters there are.
static bool is_plain_list(const struct c_token *open, const struct c_token *close)
{
    if (memchr(open->start, '#', close->start - open->start)) {
        return false;
    }
    for (const struct c_token *first = open + 1; first < close;
         first = tokens_find(first, ",") + 1) {
        bool is_macro = token_is_mark(first + 1, ",()") && !read_parameter(first).is_known;
        if (token_is_mark(first, ".") || is_macro ||
            tokens_find(first, "<,") < tokens_find(first, ",")) {
            return token_is(first, "void") && first + 1 == close;
        }
    }
    return true;
}

// Signedness may differ. Bytes may be anything, and 16-bit floats often travel as integers.
static bool types_agree(const struct parameter *parameter, enum element_type type)
{
    const struct element_info *declared = &element_infos[parameter->type];
    const struct element_info *given = &element_infos[type];
    if (parameter->is_pointer && (declared->size == 1 || given->size == 1)) {
        return true;
    }
    return declared->size == given->size &&
           (declared->is_real == given->is_real || (parameter->is_pointer && given->size == 2));
}

static bool check_parameter(const struct parameter *parameter, const struct spec_arg *arg,
                            struct error *err)
{
    bool is_buffer = arg->role != ARG_SCALAR || arg->into;
    bool is_reference = token_is_mark(parameter->end - 2, "&");
    bool agrees = is_reference || arg->into ? parameter->is_pointer || !parameter->is_known
                  : parameter->is_known
                      ? parameter->is_pointer == is_buffer && (is_buffer || !arg->has_members) &&
                            types_agree(parameter, arg->type)
                      : is_buffer || !parameter->is_pointer;
    const struct c_token *last = parameter->end - 1;
    return agrees || error_input(err, "it takes '%.*s' where \"args\" has '%s', a %s of type %s",
                                 (int)(last->start + last->length - parameter->first->start),
                                 parameter->first->start, arg->name,
                                 is_buffer ? "buffer" : "scalar", element_infos[arg->type].name);
}

static bool check_definition(const struct spec *spec, const struct c_token *open, struct error *err)
{
    const struct c_token *close = tokens_skip(open) - 1;
    if (!is_plain_list(open, close)) {
        return true;
    }
    struct parameter *parameters = NULL;
    size_t count = 0;
    bool is_void = token_is(open + 1, "void") && open + 2 == close;
    for (const struct c_token *first = open + 1; !is_void && first < close;
         first = parameters[count - 1].end + 1) {
        *ARRAY_PUSH(parameters, count) = read_parameter(first);
    }
    bool ok = count == spec_parameter_count(spec) ||
              error_input(err, "it takes %zu parameter%s, and \"args\" lists %zu", count,
                          count == 1 ? "" : "s", spec_parameter_count(spec));
    for (size_t i = 0; ok && i < count; i++) {
        ok = check_parameter(&parameters[i], &spec->args[i], err);
    }
    free(parameters);
    return ok;
}

// A set-up returns nothing, whatever the kernel does.
static bool check_result(const struct spec *spec, const struct c_token *name, struct error *err)
{
    const struct spec_arg *arg = spec_returned(spec);
    const char *type = arg && arg->layout.kind == TYPE_NUMBER && token_is(name, spec->entry)
                           ? declaration_type_of(name)
                           : NULL;
    return !type || strcmp(type, element_infos[arg->type].c_type) == 0 ||
           error_input(err, "it returns %s where \"args\" has '%s', of type %s", type, arg->name,
                       element_infos[arg->type].name);
}

bool signature_check(const struct spec *spec, const char *source, const char *entry,
                     struct error *err)
{
    struct c_token *tokens = tokens_of_code(source);
    bool defined = false;
    bool agrees = false;
    for (const struct c_token *name = tokens;
         !agrees && (name = declaration_find(name + 1, entry));) {
        defined = true;
        agrees = check_definition(spec, name + 1, err) && check_result(spec, name, err);
    }
    free(tokens);
    return agrees || !defined || error_wrap(err, "%s() does not match the spec", entry);
}
