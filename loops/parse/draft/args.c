// The size or value, and role of each arg.
#include <math.h>

#include "loops/parse/draft/plan.h"
#include "loops/parse/draft/sizes.h"
#include "loops/parse/signature.h"

// The largest of several, or with `is_squared` room for a matrix of any two.
static char *largest_of(const struct strings *sizes, bool is_squared)
{
    char *list = strings_join(sizes, ", ");
    char *text = !sizes->count ? xstrdup("2**20")
                               : xformat(sizes->count > 1 ? "max(%s)%s" : "%s%s", list,
                                         is_squared ? "**2" : "");
    free(list);
    return text;
}

static char *buffer_size(const struct draft_plan *plan, const struct buffer_usage *usage)
{
    struct strings sizes = {0};
    bool is_known =
        usage->reach_count && !(usage->is_guess && size_on(&usage->reaches[0], NULL) < 64);
    if (!usage->reach_count && !usage->is_guess) {
        return xstrdup("1");
    }
    for (size_t i = 0; is_known && i < usage->reach_count; i++) {
        strings_add_owned(&sizes, size_text(&usage->reaches[i]));
    }
    for (size_t i = 0; !is_known && i < plan->shape.count; i++) {
        strings_add(&sizes, plan->shape.variables[i].name);
    }
    char *text = largest_of(&sizes, !is_known);
    strings_clear(&sizes);
    return text;
}

// "inout" is right for any buffer that may be written, and "out" only where all of it is.
static const char *buffer_role(const struct buffer_usage *usage, CXType item)
{
    if (!usage->is_written || clang_isConstQualifiedType(item)) {
        return NULL;
    }
    bool is_covered = !usage->is_read && !usage->is_guess && usage->reach_count == 1 &&
                      fabs(usage->written_count / size_on(&usage->reaches[0], NULL) - 1) < 1e-9;
    return is_covered ? "out" : "inout";
}

static void add_range(struct draft_plan *plan, cJSON *arg, const char *name)
{
    struct ir_polynomial last = size_copy(&plan->usage.scope.index_limit);
    size_add_constant(&last, -1);
    char *text = size_text(&last);
    cJSON *range = cJSON_AddArrayToObject(arg, "range");
    cJSON_AddItemToArray(range, cJSON_CreateNumber(0));
    cJSON_AddItemToArray(range, plan_amount(text));
    strings_format(&plan->guesses,
                   "%s holds indices, which are drawn from 0 to %s: change that \"range\", or fill "
                   "it in a \"setup\"",
                   name, text);
    free(text);
    ir_polynomial_clear(&last);
}

static void add_buffer(struct draft_plan *plan, cJSON *arg, size_t index, const char *name,
                       CXType type)
{
    const struct buffer_usage *usage = &plan->usage.buffers[index];
    bool is_local = plan_is_in_memory(type, "__local");
    char *whole = c_string(clang_getTypeSpelling(type));
    char *size = buffer_size(plan, usage);
    const char *role =
        strstr(whole, "const ") == whole ? NULL : buffer_role(usage, type_item(type));
    if (usage->is_guess) {
        strings_format(&plan->guesses, "the size of %s, %s, is a guess", name, size);
    }
    plan_add_amount(arg, "size", size);
    if (is_local || plan_is_in_memory(type, "__constant")) {
        cJSON_AddStringToObject(arg, "memory", is_local ? "local" : "constant");
        role = is_local ? "scratch" : NULL;
    }
    if (role) {
        cJSON_AddStringToObject(arg, "role", role);
    }
    if (plan->usage.scope.holds_indices[index] && !(role && strcmp(role, "out") == 0)) {
        add_range(plan, arg, name);
    }
    free(whole);
}

// A float's digits beyond the seventh are noise.
static char *passed_text(double value, CXType type)
{
    char *brief = xformat("%.7g", value);
    if (type.kind != CXType_Float || strtof(brief, NULL) != (float)value) {
        xstrset(&brief, number_text(value).text);
    }
    return brief;
}

static void add_scalar(struct draft_plan *plan, cJSON *arg, size_t index, const char *name,
                       CXType type)
{
    double value;
    if (cJSON_HasObjectItem(arg, "fields")) {
        return;
    }
    if (shape_get(&plan->shape, name)) {
        cJSON_AddStringToObject(arg, "value", name);
    } else if (plan_passed_value(plan, index, &value)) {
        plan_add_amount(arg, "value", passed_text(value, type));
    } else {
        char *text = plan_arbitrary_value(plan, type);
        strings_format(&plan->guesses, "the value of %s, %s, is arbitrary", name, text);
        plan_add_amount(arg, "value", text);
    }
}

// The `last` of sort(first, last).
static bool add_end(cJSON *arg, const char *name, const cJSON *before)
{
    const cJSON *size = cJSON_GetObjectItem(before, "size");
    bool is_end =
        size && (strcmp(name, "last") == 0 || strcmp(name, "end") == 0) &&
        cJSON_Compare(cJSON_GetObjectItem(before, "type"), cJSON_GetObjectItem(arg, "type"), true);
    if (is_end) {
        cJSON_AddItemToObject(arg, "into",
                              cJSON_Duplicate(cJSON_GetObjectItem(before, "name"), true));
        cJSON_AddItemToObject(arg, "value", cJSON_Duplicate(size, true));
    }
    return is_end;
}

static cJSON *make_arg(struct draft_plan *plan, size_t index, const cJSON *before)
{
    const struct c_symbol *symbol = plan->usage.reader.symbols[index];
    CXType type = clang_getCanonicalType(clang_getCursorType(symbol->cursor));
    CXType item = type_item(type);
    bool is_reference = type.kind == CXType_LValueReference;
    bool is_buffer =
        is_reference ? !clang_isConstQualifiedType(item) : c_element(type).kind != CXType_Invalid;
    char *name = *symbol->name ? xstrdup(symbol->name) : xformat("arg%zu", index);
    cJSON *arg = cJSON_CreateObject();
    cJSON_AddStringToObject(arg, "name", name);
    const struct buffer_usage *usage = &plan->usage.buffers[index];
    bool is_single = is_reference || (usage->reach_count == 1 && !usage->is_guess &&
                                      size_on(&usage->reaches[0], NULL) == 1);
    if (!plan_add_type(plan, arg, item, !is_buffer || is_single)) {
        strings_format(&plan->musts,
                       "args[%zu].type: %s is neither a number, a plain struct nor a pointer to "
                       "such; give its elements' type",
                       index, name);
    }
    if ((!is_buffer || is_single) && cJSON_HasObjectItem(arg, "fields")) {
        strings_format(&plan->guesses, "the values in %s are arbitrary", name);
    }
    if (!is_buffer) {
        add_scalar(plan, arg, index, name, item);
    } else if (is_reference) {
        cJSON_AddNumberToObject(arg, "size", 1);
        cJSON_AddStringToObject(arg, "role", "inout");
    } else if (!add_end(arg, name, before)) {
        add_buffer(plan, arg, index, name, type);
    }
    free(name);
    return arg;
}

// Beside outputs, what a kernel returns is as often a status or a time as a result.
static void add_result(struct draft_plan *plan, cJSON *args, bool has_output)
{
    CXCursor function = plan->usage.reader.root->cursor;
    char *type = type_spec_name(clang_getCursorResultType(function));
    if (has_output && type) {
        strings_add(
            &plan->guesses,
            "to check what the kernel returns, add a last arg whose \"role\" is \"return\"");
    } else if (type) {
        cJSON *arg = cJSON_CreateObject();
        char *own = c_name(function);
        plan_add_amount(arg, "name", xformat("%s_result", own));
        cJSON_AddStringToObject(arg, "type", type);
        cJSON_AddStringToObject(arg, "role", "return");
        cJSON_AddItemToArray(args, arg);
        free(own);
    } else if (!has_output) {
        strings_add(&plan->musts,
                    "args: the kernel must return a number, or write its result through a pointer");
    }
    free(type);
}

void plan_args(struct draft_plan *plan)
{
    cJSON *args = cJSON_AddArrayToObject(plan->spec, "args");
    cJSON *arg = NULL;
    bool has_output = false;
    for (size_t i = 0; i < plan->usage.count; i++) {
        arg = make_arg(plan, i, arg);
        has_output |= cJSON_HasObjectItem(arg, "role");
        cJSON_AddItemToArray(args, arg);
    }
    add_result(plan, args, has_output);
}
