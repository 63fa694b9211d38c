#include "worker/measure/compare_members.h"

#include <math.h>

#include "schema/records/elements.h"
#include "schema/records/members.h"

// Must not move once made.
struct column {
    struct workload_arg arg;
    struct comparison comparison;
};

// No sensitivity is measured for a member. So on an audit's inputs, whose magnitudes vary widely,
// it may be off by as much as its largest element may.
static struct tolerance tolerance_of(const struct workload_arg *arg, const void *expected,
                                     const struct tolerance *whole)
{
    struct tolerance tolerance = tolerance_choose(arg, expected, &whole->inputs);
    for (size_t i = 0; whole->is_inherited && element_infos[arg->type].is_real && i < arg->count;
         i++) {
        double size = fabs(element_load(arg->type, expected, i));
        tolerance.atol =
            isfinite(size) ? fmax(tolerance.atol, tolerance.rtol * size) : tolerance.atol;
    }
    return tolerance;
}

static bool *gather_unstable(const struct comparison *whole, const struct arg_member *member,
                             size_t count)
{
    if (!whole->unstable || element_infos[member->type].is_real) {
        return NULL;
    }
    bool *unstable = xcalloc(count + 1, sizeof *unstable);
    for (size_t i = 0; i < count; i++) {
        unstable[i] = memchr(whole->unstable + member_offset(whole->arg, member, i), true,
                             element_infos[member->type].size);
    }
    return unstable;
}

static void column_init(struct column *column, const struct comparison *whole,
                        const struct arg_member *member)
{
    column->arg = member_column(whole->arg, member);
    const void *expected = member_gather(whole->arg, member, whole->expected);
    column->comparison = (struct comparison){
        .arg = &column->arg,
        .tolerance = tolerance_of(&column->arg, expected, &whole->tolerance),
        .got = member_gather(whole->arg, member, whole->got),
        .expected = expected,
        .start = whole->start ? member_gather(whole->arg, member, whole->start) : NULL,
        .unstable = gather_unstable(whole, member, column->arg.count),
    };
}

static void column_clear(struct column *column)
{
    free((void *)column->comparison.got);
    free((void *)column->comparison.expected);
    free((void *)column->comparison.start);
    free((void *)column->comparison.unstable);
}

// `description` may be null.
static struct mismatch find_mismatch(const struct comparison *whole, struct error *description)
{
    struct mismatch mismatch = {0};
    for (size_t i = 0; !mismatch.count && i < whole->arg->member_count; i++) {
        struct column column;
        column_init(&column, whole, &whole->arg->members[i]);
        mismatch = compare_output(&column.comparison);
        if (mismatch.count && description) {
            mismatch_describe(&column.comparison, &mismatch, description);
        }
        mismatch.worst = member_offset(whole->arg, &whole->arg->members[i], mismatch.worst);
        column_clear(&column);
    }
    return mismatch;
}

struct mismatch compare_members(const struct comparison *comparison)
{
    return memcmp(comparison->got, comparison->expected, comparison->arg->count) == 0
               ? (struct mismatch){0}
               : find_mismatch(comparison, NULL);
}

void compare_members_describe(const struct comparison *comparison, struct error *out)
{
    find_mismatch(comparison, out);
}

double compare_members_error(const struct comparison *comparison)
{
    double error = 0;
    for (size_t i = 0; i < comparison->arg->member_count; i++) {
        struct column column;
        column_init(&column, comparison, &comparison->arg->members[i]);
        error = fmax(error, comparison_error(&column.comparison));
        column_clear(&column);
    }
    return error;
}

void compare_members_poison(const struct workload_arg *arg, const void *expected, void *start)
{
    for (size_t i = 0; i < arg->member_count; i++) {
        const struct workload_arg column = member_column(arg, &arg->members[i]);
        const struct element_info *info = &element_infos[column.type];
        for (size_t j = 0; info->is_real && j < column.count; j++) {
            size_t offset = member_offset(arg, &arg->members[i], j);
            if (memcmp((char *)start + offset, (const char *)expected + offset, info->size) != 0) {
                memset((char *)start + offset, REAL_POISON, info->size);
            }
        }
    }
}
