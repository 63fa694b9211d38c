// The values of a drafted spec's knobs, and its constraints.
#include <unistd.h>

#include "loops/parse/draft/plan.h"
#include "loops/parse/draft/sizes.h"

void plan_knob(cJSON *knobs, const struct open_macro *macro)
{
    cJSON *values = cJSON_AddArrayToObject(knobs, macro->name);
    int64_t middle = open_macro_default(macro);
    if (open_macro_is_switch(macro)) {
        for (int64_t value = 0; value <= 1 || value <= macro->largest_case || value <= middle;
             value++) {
            cJSON_AddItemToArray(values, cJSON_CreateNumber((double)value));
        }
        return;
    }
    int64_t value = middle % 4 == 0 ? middle / 4 : middle % 2 == 0 ? middle / 2 : middle;
    for (size_t i = 0; i < 5 && (value || !i) && (value < INT32_MAX || value <= middle);
         i++, value *= 2) {
        cJSON_AddItemToArray(values, cJSON_CreateNumber((double)value));
    }
}

void plan_threads(struct draft_plan *plan, cJSON *knobs, cJSON *defaults)
{
    cJSON *values = cJSON_AddArrayToObject(knobs, "OMP_THREADS");
    for (int64_t threads = 1; threads <= sysconf(_SC_NPROCESSORS_ONLN); threads *= 2) {
        cJSON_AddItemToArray(values, cJSON_CreateNumber((double)threads));
    }
    cJSON_AddNumberToObject(defaults, "OMP_THREADS", 1);
    cJSON_AddStringToObject(plan->spec, "threads", "OMP_THREADS");
}

static bool is_within_space(const struct draft_plan *plan, const struct ir_polynomial *size)
{
    for (size_t i = 0; i < size->count; i++) {
        for (size_t f = 0; f < size->terms[i].degree; f++) {
            if (!shape_get(&plan->known, size->terms[i].factors[f]->name)) {
                return false;
            }
        }
    }
    return true;
}

// Another excess is this one plus a constant, and so says more.
static bool is_implied(const struct kernel_usage *usage, size_t index)
{
    bool is = false;
    for (size_t i = 0; i < usage->excess_count && !is; i++) {
        struct ir_polynomial difference = size_copy(&usage->excesses[i]);
        ir_polynomial_add(&difference, &usage->excesses[index], -1);
        is = !size_degree(&difference) &&
             (size_on(&difference, NULL) > 0 || (!difference.count && i < index));
        ir_polynomial_clear(&difference);
    }
    return is;
}

// One that the chosen sizes break is the work of a guess, and is left out.
void plan_constraints(struct draft_plan *plan)
{
    cJSON *constraints = cJSON_AddArrayToObject(plan->spec, "constraints");
    for (size_t i = 0; i < plan->usage.excess_count; i++) {
        const struct ir_polynomial *excess = &plan->usage.excesses[i];
        struct ir_polynomial need = {0};
        for (size_t t = 0; t < excess->count; t++) {
            if (excess->terms[t].coefficient > 0) {
                ir_polynomial_add_term(&need, excess->terms[t]);
            }
        }
        struct ir_polynomial room = size_copy(&need);
        ir_polynomial_add(&room, excess, -1);
        if (size_degree(&need) && is_within_space(plan, excess) &&
            size_on(excess, &plan->known) <= 0 && !is_implied(&plan->usage, i)) {
            char *left = size_text(&need);
            char *right = size_text(&room);
            char *text = xformat("%s <= %s", left, right);
            cJSON_AddItemToArray(constraints, cJSON_CreateString(text));
            free(text);
            free(right);
            free(left);
        }
        ir_polynomial_clear(&need);
        ir_polynomial_clear(&room);
    }
}
