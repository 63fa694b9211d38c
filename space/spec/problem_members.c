// Resolves the members of an arg's type on one shape.
#include "space/spec/problem_formulas.h"

static bool resolve_end(const struct problem *problem, const cJSON *given,
                        const struct type_member *member, double *out, struct error *err)
{
    const struct json source = json_root(given);
    return problem_resolve_element(problem, &source, member->type, out, err) &&
           (!member->is_bool || *out <= 1 || error_input(err, "a bool is 0 or 1"));
}

bool problem_resolve_members(const struct problem *problem, const struct spec_arg *given,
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
