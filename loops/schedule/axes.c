// Lines up the loops of different statements.
#include "loops/schedule/group.h"

static bool match_loops(const struct statement *known, const struct linear *axis,
                        const struct statement *other, struct linear *out)
{
    if (linear_iterators(axis) >> statements_common_depth(known, other)) {
        return false;
    }
    *out = *axis;
    return true;
}

// Looks at the first `count` references of `other`.
static bool match_references(const struct statement *known, const struct linear *axis,
                             const struct statement *other, size_t count, struct linear *out)
{
    const struct reference *write = &known->references[0];
    for (size_t d = 0; d < write->array->rank; d++) {
        const struct linear offset = linear_add(write->indices[d], -1, *axis);
        for (size_t r = 0; !linear_iterators(&offset) && r < count; r++) {
            if (other->references[r].array == write->array) {
                *out = linear_add(other->references[r].indices[d], -1, offset);
                return true;
            }
        }
    }
    return false;
}

static bool match_writes(const struct statement *known, const struct linear *axis,
                         const struct statement *other, struct linear *out)
{
    return match_references(known, axis, other, 1, out);
}

static bool match_reads(const struct statement *known, const struct linear *axis,
                        const struct statement *other, struct linear *out)
{
    return match_references(known, axis, other, other->reference_count, out);
}

// Adds one statement to `known`.
static bool match_one(const struct loop_group *group, struct linear *axis, uint64_t *known,
                      bool (*match)(const struct statement *, const struct linear *,
                                    const struct statement *, struct linear *))
{
    struct statement *const *statements = group->model->statements;
    EACH_MEMBER(s, group->members & ~*known) {
        EACH_MEMBER(t, *known) {
            if (match(statements[t], &axis[t], statements[s], &axis[s])) {
                *known |= member(s);
                return true;
            }
        }
    }
    return false;
}

bool group_extend_axis(const struct loop_group *group, struct linear *axis, uint64_t known,
                       bool by_elements)
{
    bool progresses = true;
    while (progresses) {
        progresses = match_one(group, axis, &known, match_loops) ||
                     (by_elements && (match_one(group, axis, &known, match_writes) ||
                                      match_one(group, axis, &known, match_reads)));
    }
    return known == group->members;
}
