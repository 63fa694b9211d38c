#include "cli/init/knobs.h"

#include <strings.h>
#include <unistd.h>

static void add_value(struct planned_knob *knob, int64_t value)
{
    strings_add(&knob->values, number_text((double)value).text);
}

static bool looks_like_a_switch(const struct open_macro *macro)
{
    return macro->largest_case < 4 && macro->value < 4 &&
           ((macro->in_condition && !macro->in_code) || (macro->has_default && !macro->value) ||
            strncasecmp(macro->name, "use_", 4) == 0);
}

void plan_knob(struct starter_plan *plan, const struct open_macro *macro)
{
    struct planned_knob *knob = ARRAY_PUSH(plan->knobs, plan->knob_count);
    knob->name = macro->name;
    bool is_switch = looks_like_a_switch(macro);
    int64_t middle = macro->has_default ? macro->value : is_switch ? 0 : 4;
    if (is_switch) {
        for (int64_t value = 0; value <= 1 || value <= macro->largest_case || value <= middle;
             value++) {
            add_value(knob, value);
        }
    } else {
        int64_t value = middle % 4 == 0 ? middle / 4 : middle % 2 == 0 ? middle / 2 : middle;
        for (size_t i = 0; i < 5 && (value || !i) && value < INT32_MAX; i++, value *= 2) {
            add_value(knob, value);
        }
    }
    knob->default_value = xstrdup(number_text((double)middle).text);
}

void plan_threads(struct starter_plan *plan)
{
    struct planned_knob *knob = ARRAY_PUSH(plan->knobs, plan->knob_count);
    knob->name = plan->threads_knob = "OMP_THREADS";
    knob->default_value = xstrdup("1");
    for (int64_t threads = 1; threads <= sysconf(_SC_NPROCESSORS_ONLN); threads *= 2) {
        add_value(knob, threads);
    }
}
