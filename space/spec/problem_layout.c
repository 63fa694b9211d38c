// Resolves an arg's type on one shape: its alignment, its precision and its members.
#include "space/spec/problem_formulas.h"
#include "space/spec/type_knob.h"

static bool resolve_end(const struct problem *problem, const cJSON *given,
                        const struct type_member *member, double *out, struct error *err)
{
    const struct json source = json_root(given);
    return problem_resolve_element(problem, &source, member->type, out, err) &&
           (!member->is_bool || *out <= 1 || error_input(err, "a bool is 0 or 1"));
}

static bool resolve_members(const struct problem *problem, const struct spec_arg *given,
                            struct workload_arg *arg, struct error *err)
{
    arg->item_size = given->layout.size;
    arg->has_range = true; // So that no bytes are drawn but by the members' rules.
    for (size_t i = 0; i < given->layout.member_count; i++) {
        const struct type_member *from = &given->layout.members[i];
        struct arg_member *member = ARRAY_PUSH(arg->members, arg->member_count);
        *member = (struct arg_member){xformat("%s%s", given->name, from->name),
                                      from->type,
                                      from->offset,
                                      from->length,
                                      .has_range = from->low || from->is_bool || given->fill,
                                      .high = from->is_bool && !given->fill};
        if (from->low && !(resolve_end(problem, from->low, from, &member->low, err) &&
                           resolve_end(problem, from->high, from, &member->high, err) &&
                           (member->low <= member->high ||
                            error_input(err, "its lowest is above its highest")))) {
            return error_wrap(err, "%s", member->name);
        }
        arg->high = !member->has_range || member->low < member->high ? 1 : arg->high;
    }
    return true;
}

bool problem_resolve_layout(const struct problem *problem, const struct json *object,
                            struct workload_arg *arg, struct error *err)
{
    const struct spec_arg *given = &problem->spec->args[object->index];
    if (given->layout.align > element_infos[arg->type].size && !arg->align) {
        arg->align = given->layout.align;
    }
    if (element_infos[arg->type].is_real) {
        arg->precision = type_knob_precision(problem->spec, arg->type);
    }
    if (given->has_members) {
        return json_located(resolve_members(problem, given, arg, err), object, err);
    }
    if (given->layout.members[0].is_bool && (arg->role == ARG_IN || arg->role == ARG_INOUT)) {
        arg->high = arg->has_range ? arg->high : 1;
        arg->has_range = true;
        return arg->high <= 1 || json_error(object, err, "a bool is 0 or 1");
    }
    return true;
}
