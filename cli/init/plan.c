#include "cli/init/plan.h"

#include <strings.h>

#include "cli/init/knobs.h"
#include "cli/init/values.h"

// Extents that keep one run to milliseconds, by how many of them multiply.
static const int64_t extents[] = {1 << 20, 1 << 20, 1024, 256, 64, 32, 16};

static const char *const size_names[] = {
    "M",    "N",   "K",      "H",     "W",      "NX",   "NY",   "NZ",
    "SIZE", "LEN", "LENGTH", "WIDTH", "HEIGHT", "ROWS", "COLS",
};

// All that is known of the kernel.
struct kernel {
    const struct macro_survey *survey;
    const struct signature *signature;
    struct kernel_usage usage;
    bool has_unknown_size;
};

static bool is_count(const struct parameter *parameter)
{
    return parameter->is_supported && !parameter->is_buffer &&
           !element_infos[parameter->type].is_real;
}

static bool is_in_a_size(const struct kernel *kernel, const char *name)
{
    for (size_t i = 0; i < kernel->signature->count; i++) {
        const struct buffer_usage *buffer = &kernel->usage.buffers[i];
        if (polynomial_uses(&buffer->size, name)) {
            return true;
        }
    }
    return false;
}

static bool is_size_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(size_names); i++) {
        if (strcasecmp(name, size_names[i]) == 0) {
            return true;
        }
    }
    return false;
}

static int64_t choose_extent(const struct kernel *kernel)
{
    size_t degree = kernel->has_unknown_size ? 3 : 0;
    degree = kernel->usage.loop_depth > degree ? kernel->usage.loop_depth : degree;
    for (size_t i = 0; i < kernel->signature->count; i++) {
        size_t own = polynomial_degree(&kernel->usage.buffers[i].size);
        degree = own > degree ? own : degree;
    }
    return extents[degree < COUNT_OF(extents) ? degree : COUNT_OF(extents) - 1];
}

// A leading dimension is named like one, or is part of a size while no loop ends at it.
static bool is_stride(const struct kernel *kernel, const char *name)
{
    const struct strings *loop_ends = &kernel->usage.loop_ends;
    return !strings_contain(loop_ends, name) &&
           (strncasecmp(name, "ld", 2) == 0 || strcasestr(name, "stride") ||
            strcasestr(name, "pitch") ||
            (loop_ends->count && is_in_a_size(kernel, name) && !is_size_name(name)));
}

static void add_dimension(struct dimensions *dimensions, const struct kernel *kernel,
                          const char *name)
{
    if (strings_contain(&kernel->usage.windows, name)) {
        strings_add(&dimensions->windows, name);
    } else {
        strings_add(is_stride(kernel, name) ? &dimensions->strides : &dimensions->extents, name);
    }
}

static void plan_variables(struct starter_plan *plan, const struct kernel *kernel)
{
    struct dimensions dimensions = {0};
    for (size_t i = 0; i < kernel->survey->count; i++) {
        const struct open_macro *macro = &kernel->survey->macros[i];
        if (!is_in_a_size(kernel, macro->name) && !is_size_name(macro->name)) {
            plan_knob(plan, macro);
        } else if (macro->has_default) {
            shape_set(&plan->shape, macro->name, macro->value);
        } else {
            add_dimension(&dimensions, kernel, macro->name);
        }
    }
    for (size_t i = 0; i < kernel->signature->count; i++) {
        const struct parameter *parameter = &kernel->signature->parameters[i];
        char *name = token_text(parameter->name);
        if (is_count(parameter) && element_infos[parameter->type].size >= 4 &&
            (kernel->has_unknown_size || is_in_a_size(kernel, name) ||
             strings_contain(&kernel->usage.loop_ends, name))) {
            add_dimension(&dimensions, kernel, name);
        }
        free(name);
    }
    values_choose_shape(&plan->shape, &dimensions, choose_extent(kernel));
    if (kernel->survey->uses_openmp) {
        plan_threads(plan);
    }
}

// Room for a matrix of any two extents.
static char *generous_size(const struct shape *shape)
{
    struct text size = {0};
    for (size_t i = 0; i < shape->count; i++) {
        text_format(&size, "%s%s", i ? ", " : "", shape->variables[i].name);
    }
    char *text = !shape->count ? xstrdup("2**20")
                               : xformat(shape->count > 1 ? "max(%s)**2" : "%s**2", size.data);
    text_clear(&size);
    return text;
}

// Which of a buffer's uses reaches furthest may depend on the shape.
static const struct polynomial *furthest_reach(const struct buffer_usage *usage,
                                               const struct shape *shape)
{
    const struct polynomial *furthest = &usage->size;
    for (size_t i = 0; !usage->is_declared && i < usage->reach_count; i++) {
        if (polynomial_on(&usage->reaches[i], shape) > polynomial_on(furthest, shape)) {
            furthest = &usage->reaches[i];
        }
    }
    return furthest;
}

// "inout" is right for any buffer that may be written, and "out" only where all of it is.
static void plan_buffer(struct starter_plan *plan, const struct kernel *kernel, size_t index)
{
    const struct parameter *parameter = &kernel->signature->parameters[index];
    const struct buffer_usage *usage = &kernel->usage.buffers[index];
    struct planned_arg *arg = &plan->args[index];
    bool is_covered = usage->is_exact && !usage->is_read && !kernel->usage.has_halo;
    arg->role = parameter->is_const || !usage->is_written ? NULL : is_covered ? "out" : "inout";
    arg->amount = usage->size.known ? polynomial_text(furthest_reach(usage, &plan->shape))
                                    : generous_size(&plan->shape);
    if (!usage->is_exact && !usage->is_declared) {
        strings_format(&plan->checks, "the size of %s, %s, is a guess", arg->name, arg->amount);
    }
    if (usage->is_index && !element_infos[parameter->type].is_real &&
        parameter->type != ELEMENT_UINT8) {
        strings_format(&plan->checks,
                       "%s holds indices: give it a \"range\", or fill it in a \"setup\" source",
                       arg->name);
    }
}

static void plan_arg(struct starter_plan *plan, const struct kernel *kernel, size_t index)
{
    const struct parameter *parameter = &kernel->signature->parameters[index];
    struct planned_arg *arg = ARRAY_PUSH(plan->args, plan->arg_count);
    arg->name = token_text(parameter->name);
    arg->type = parameter->is_supported ? element_infos[parameter->type].name : "FILL IN";
    arg->is_buffer = parameter->is_buffer;
    if (!parameter->is_supported) {
        strings_format(&plan->musts,
                       "args[%zu].type: %s is neither a number nor a pointer to "
                       "numbers; give its elements' type",
                       index, arg->name);
    }
    if (parameter->is_buffer) {
        plan_buffer(plan, kernel, index);
    } else if (shape_get(&plan->shape, arg->name)) {
        arg->amount = xstrdup(arg->name);
    } else {
        arg->amount = xstrdup(
            values_choose_scalar(&plan->shape, !is_count(parameter), plan->scalar_count++).text);
        strings_format(&plan->checks, "the value of %s, %s, is arbitrary", arg->name, arg->amount);
    }
}

// Beside outputs, what a kernel returns is as often a status or a time as a result.
static void plan_result(struct starter_plan *plan, const struct signature *signature)
{
    bool has_output = false;
    for (size_t i = 0; i < plan->arg_count; i++) {
        has_output = has_output || plan->args[i].role;
    }
    if (has_output && signature->returns_number) {
        strings_add(
            &plan->checks,
            "to check what the kernel returns, add a last arg whose \"role\" is \"return\"");
    } else if (signature->returns_number) {
        *ARRAY_PUSH(plan->args, plan->arg_count) = (struct planned_arg){
            .name = xformat("%s_result", signature->name),
            .type = element_infos[signature->result].name,
            .role = "return",
        };
    } else if (!has_output) {
        strings_add(&plan->musts,
                    "args: the kernel must return a number, or write its result through a pointer");
    }
}

static void add_advice(struct starter_plan *plan, const struct macro_survey *survey)
{
    if (survey->lacks_c_linkage) {
        strings_add(&plan->musts, "put extern \"C\" before the kernel");
    }
    if (survey->complaint) {
        strings_format(&plan->musts, "the source does not compile yet: %s", survey->complaint);
    }
    if (survey->complaint && survey->unrolls_by_name) {
        strings_add(&plan->musts, "gcc expands no macro after #pragma GCC unroll: declare "
                                  "`enum { unroll = YOUR_MACRO };` and name that instead");
    }
    if (survey->fixed.count) {
        char *names = strings_join(&survey->fixed, ", ");
        strings_format(&plan->checks,
                       "to tune one of %s, put its #define inside #ifndef and "
                       "add it to \"knobs\"",
                       names);
        free(names);
    } else if (!plan->knob_count) {
        strings_add(&plan->checks,
                    "there is nothing to tune yet: use a macro such as TILE in the source, "
                    "and add \"TILE\": [8, 16, 32] to \"knobs\"");
    }
}

static struct kernel study(const struct macro_survey *survey, const struct signature *signature,
                           const struct c_token *default_body)
{
    struct strings symbols = {0};
    for (size_t i = 0; i < survey->count; i++) {
        strings_add(&symbols, survey->macros[i].name);
    }
    for (size_t i = 0; i < signature->count; i++) {
        if (is_count(&signature->parameters[i])) {
            strings_add_owned(&symbols, token_text(signature->parameters[i].name));
        }
    }
    struct kernel kernel = {survey, signature, kernel_usage_read(signature, default_body, &symbols),
                            false};
    for (size_t i = 0; i < signature->count; i++) {
        kernel.has_unknown_size |=
            signature->parameters[i].is_buffer && !kernel.usage.buffers[i].size.known;
    }
    strings_clear(&symbols);
    return kernel;
}

struct starter_plan plan_make(const struct macro_survey *survey, const struct signature *signature,
                              const struct c_token *default_body)
{
    struct starter_plan plan = {0};
    struct kernel kernel = study(survey, signature, default_body);
    plan_variables(&plan, &kernel);
    for (size_t i = 0; i < signature->count; i++) {
        plan_arg(&plan, &kernel, i);
    }
    plan_result(&plan, signature);
    add_advice(&plan, survey);
    kernel_usage_clear(&kernel.usage);
    return plan;
}

void plan_clear(struct starter_plan *plan)
{
    for (size_t i = 0; i < plan->knob_count; i++) {
        strings_clear(&plan->knobs[i].values);
        free(plan->knobs[i].default_value);
    }
    for (size_t i = 0; i < plan->arg_count; i++) {
        free(plan->args[i].name);
        free(plan->args[i].amount);
    }
    free(plan->knobs);
    free(plan->args);
    shape_clear(&plan->shape);
    strings_clear(&plan->musts);
    strings_clear(&plan->checks);
}
