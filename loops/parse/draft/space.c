// Which names are sizes and which are knobs, and the values of each.
#include <strings.h>

#include "loops/parse/draft/caller.h"
#include "loops/parse/draft/plan.h"
#include "loops/parse/draft/sizes.h"
#include "loops/parse/draft/values.h"

// Extents that keep one run to milliseconds, by how many of them multiply.
static const int64_t extents[] = {1 << 20, 1 << 20, 1024, 256, 64, 32, 16};

static const char *const size_names[] = {
    "M",    "N",   "K",      "H",     "W",      "NX",   "NY",   "NZ",
    "SIZE", "LEN", "LENGTH", "WIDTH", "HEIGHT", "ROWS", "COLS",
};

bool plan_passed_value(const struct draft_plan *plan, size_t parameter, double *out)
{
    return plan->call &&
           caller_value(plan->usage.reader.forest, plan->call->children[parameter + 1], out);
}

static bool is_in_a_size(const struct kernel_usage *usage, const char *name)
{
    bool is = false;
    for (size_t i = 0; i < usage->count; i++) {
        bool is_scratch =
            usage->reader.function->variables[i]->rank &&
            plan_is_in_memory(clang_getCursorType(usage->reader.symbols[i]->cursor), "__local");
        for (size_t r = 0; !is_scratch && r < usage->buffers[i].reach_count; r++) {
            is |= size_uses(&usage->buffers[i].reaches[r], name);
        }
    }
    return is;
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

static bool has_unknown_size(const struct kernel_usage *usage)
{
    bool has = false;
    for (size_t i = 0; i < usage->count; i++) {
        has |= usage->buffers[i].is_guess && !usage->buffers[i].reach_count;
    }
    return has;
}

static int64_t choose_extent(const struct kernel_usage *usage)
{
    size_t degree = has_unknown_size(usage) ? 3 : 0;
    degree = usage->loop_depth > degree ? usage->loop_depth : degree;
    for (size_t i = 0; i < usage->count; i++) {
        for (size_t r = 0; r < usage->buffers[i].reach_count; r++) {
            size_t own = size_degree(&usage->buffers[i].reaches[r]);
            degree = own > degree ? own : degree;
        }
    }
    return extents[degree < COUNT_OF(extents) ? degree : COUNT_OF(extents) - 1];
}

// A leading dimension is named like one, or is part of a size while no loop ends at it.
static bool is_stride(const struct kernel_usage *usage, const char *name)
{
    bool is_limit = false;
    for (size_t i = 0; i < usage->count; i++) {
        is_limit |= usage->scope.holds_indices[i] && size_uses(&usage->scope.index_limit, name);
    }
    return !strings_contain(&usage->loop_ends, name) &&
           (strncasecmp(name, "ld", 2) == 0 || strcasestr(name, "stride") ||
            strcasestr(name, "pitch") ||
            (usage->loop_ends.count && is_in_a_size(usage, name) && !is_size_name(name) &&
             !is_limit));
}

// The most that the declared extents allow, or 0 if they do not say.
static int64_t declared_limit(const struct draft_plan *plan, const char *name)
{
    int64_t limit = 0;
    for (size_t i = 0; i < plan->usage.excess_count; i++) {
        const struct ir_polynomial *excess = &plan->usage.excesses[i];
        struct shape with = shape_copy(&plan->shape);
        shape_set(&with, name, 0);
        double room = -size_on(excess, &with);
        shape_set(&with, name, 1);
        bool is_own = size_degree(excess) == 1 && size_on(excess, &with) + room == 1;
        if (is_own && room >= 1 && room == (double)(int64_t)room &&
            (!limit || room < (double)limit)) {
            limit = (int64_t)room;
        }
        shape_clear(&with);
    }
    return limit;
}

static void add_dimension(struct draft_plan *plan, struct dimensions *dimensions, const char *name)
{
    const struct kernel_usage *usage = &plan->usage;
    if (declared_limit(plan, name)) {
        shape_set(&plan->shape, name, declared_limit(plan, name));
    } else if (strings_contain(&usage->windows, name)) {
        strings_add(&dimensions->windows, name);
    } else {
        strings_add(is_stride(usage, name) ? &dimensions->strides : &dimensions->extents, name);
    }
}

static void add_parameters(struct draft_plan *plan, struct dimensions *dimensions)
{
    const struct kernel_usage *usage = &plan->usage;
    for (size_t i = 0; i < usage->count; i++) {
        const struct ir_variable *parameter = usage->reader.function->variables[i];
        const char *name = parameter->name;
        bool is_size = has_unknown_size(usage) || is_in_a_size(usage, name) ||
                       strings_contain(&usage->loop_ends, name) ||
                       strings_contain(&usage->windows, name);
        double value;
        if (parameter->rank || !ir_is_integer(parameter->type) || !*name ||
            !(parameter->type.bytes < 4 ? is_in_a_size(usage, name) : is_size)) {
            continue;
        }
        if (plan_passed_value(plan, i, &value) && value >= 0) {
            shape_set(&plan->shape, name, (int64_t)value);
        } else if (parameter->type.bytes < 4) {
            shape_set(&plan->shape, name, INT8_MAX - 2 * (int64_t)i % 64);
        } else {
            add_dimension(plan, dimensions, name);
        }
    }
}

void plan_space(struct draft_plan *plan)
{
    cJSON *knobs = cJSON_CreateObject();
    cJSON *defaults = cJSON_CreateObject();
    struct dimensions dimensions = {0};
    for (size_t i = 0; i < plan->survey->count; i++) {
        const struct open_macro *macro = &plan->survey->macros[i];
        if (open_macro_is_switch(macro) ||
            (!is_in_a_size(&plan->usage, macro->name) && !is_size_name(macro->name))) {
            plan_knob(knobs, macro);
            cJSON_AddNumberToObject(defaults, macro->name, (double)open_macro_default(macro));
            shape_set(&plan->known, macro->name, open_macro_default(macro));
        } else if (macro->has_default) {
            shape_set(&plan->shape, macro->name, macro->value);
        } else {
            add_dimension(plan, &dimensions, macro->name);
        }
    }
    add_parameters(plan, &dimensions);
    if (dimensions.extents.count + dimensions.windows.count + dimensions.strides.count &&
        plan->call) {
        strings_add(&plan->guesses, "not every size is known from the source's own call");
    }
    values_choose_shape(&plan->shape, &dimensions, choose_extent(&plan->usage));
    if (plan->survey->uses_openmp) {
        plan_threads(plan, knobs, defaults);
    }
    cJSON *shape = cJSON_AddObjectToObject(plan->spec, "shape");
    for (size_t i = 0; i < plan->shape.count; i++) {
        const struct shape_variable *variable = &plan->shape.variables[i];
        cJSON_AddNumberToObject(shape, variable->name, (double)variable->value);
        shape_set(&plan->known, variable->name, variable->value);
    }
    cJSON_AddItemToObject(plan->spec, "knobs", knobs);
    plan_constraints(plan);
    cJSON_AddItemToObject(plan->spec, "default", defaults);
}
