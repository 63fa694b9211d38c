#include "loops/codegen/bounds.h"

#include <ctype.h>
#include <inttypes.h>

static char *uniform_text(const struct code_scope *scope, struct linear a)
{
    const struct lockstep *lockstep = &scope->lockstep;
    scope->generator->has_failed |= (lockstep->row_symbol && a.of[lockstep->row_symbol]) ||
                                    (lockstep->lane_symbol && a.of[lockstep->lane_symbol]);
    return scope_text(scope, a, (struct point){0});
}

static struct polyhedra simplified(const struct code_scope *scope, isl_set *set)
{
    if (isl_set_n_basic_set(set) > 1) {
        set = isl_set_coalesce(set_and(set, scope->context));
    }
    return set_polyhedra(isl_set_gist(isl_set_copy(set), isl_set_copy(scope->context)));
}

// `sign` is 1 for a lower bound, and -1 for an upper.
static const char *bound_text(const struct code_scope *scope, struct linear row, size_t symbol,
                              int sign)
{
    int64_t divisor = llabs(row.of[symbol]);
    row.of[symbol] = 0;
    row = sign > 0 ? linear_shift(linear_scale(-1, row), divisor - 1) : row;
    const char *text = uniform_text(scope, row);
    return divisor == 1 ? text : xformat("TUNE_FLOOR_DIV(%s, %" PRId64 ")", text, divisor);
}

static const char *extreme(const char *macro, char *const *items, size_t count)
{
    if (count <= 1) {
        return count ? items[0] : "0";
    }
    return xformat("%s(%s, %s)", macro, extreme(macro, items, count / 2),
                   extreme(macro, items + count / 2, count - count / 2));
}

static struct strings bounds_of(const struct code_scope *scope, const struct polyhedron *part,
                                size_t symbol, int sign)
{
    struct strings bounds = {0};
    for (size_t r = 0; r < part->count; r++) {
        if (part->rows[r].of[symbol] * sign > 0) {
            strings_add_unique(&bounds, bound_text(scope, part->rows[r], symbol, sign));
        }
    }
    return bounds;
}

// The tightest of the bounds that all parts have, and of the widest of the parts' own.
static const char *side_text(const struct code_scope *scope, const struct range *range, int sign)
{
    const char *tightest = sign > 0 ? "TUNE_MAX" : "TUNE_MIN";
    struct strings common = bounds_of(scope, &range->common, range->symbol, sign);
    struct strings widest = {0};
    bool all_have_more = range->parts.count > 1;
    for (size_t p = 0; all_have_more && p < range->parts.count; p++) {
        struct strings own = bounds_of(scope, &range->parts.items[p], range->symbol, sign);
        for (size_t i = own.count; i-- > 0;) {
            if (strings_contain(&common, own.items[i])) {
                ARRAY_REMOVE(own.items, own.count, i);
            }
        }
        all_have_more = own.count;
        strings_add_unique(&widest, extreme(tightest, own.items, own.count));
    }
    if (all_have_more) {
        strings_add(&common,
                    extreme(sign > 0 ? "TUNE_MIN" : "TUNE_MAX", widest.items, widest.count));
    }
    scope->generator->has_failed |= !common.count;
    return extreme(tightest, common.items, common.count);
}

static bool is_number(const char *text, int64_t *out)
{
    char *end;
    *out = strtoll(text, &end, 10);
    return end != text && !*end;
}

static struct polyhedra bounding(struct polyhedra parts, size_t symbol)
{
    for (size_t p = 0; p < parts.count; p++) {
        struct polyhedron *part = &parts.items[p];
        for (size_t r = part->count; r-- > 0;) {
            if (!part->rows[r].of[symbol]) {
                ARRAY_REMOVE(part->rows, part->count, r);
            }
        }
    }
    return parts;
}

struct range range_of(const struct code_scope *scope, isl_set *values, size_t symbol)
{
    struct range range = {.symbol = symbol, .parts = bounding(simplified(scope, values), symbol)};
    struct polyhedra hull = range.parts;
    if (range.parts.count > 1) {
        isl_basic_set *common = isl_set_unshifted_simple_hull(set_and(values, scope->context));
        hull = bounding(simplified(scope, isl_set_from_basic_set(common)), symbol);
    }
    range.common = hull.count ? hull.items[0] : range.common;
    range.low = range.parts.count ? side_text(scope, &range, 1) : "0";
    range.high = range.parts.count ? side_text(scope, &range, -1) : "-1";
    int64_t low;
    int64_t high;
    range.count = is_number(range.low, &low) && is_number(range.high, &high) ? high - low + 1 : 0;
    return range;
}

struct range range_along(const struct code_scope *scope, uint64_t members,
                         const struct linear *axis, size_t symbol)
{
    isl_set *values = NULL;
    EACH_MEMBER(s, members) {
        isl_set *own = set_image(scope->domains[s], scope_resolve(scope, s, axis[s]), symbol);
        values = values ? isl_set_union(values, own) : own;
    }
    return range_of(scope, values, symbol);
}

const char *range_extent(const struct range *range)
{
    int64_t low;
    return is_number(range->low, &low)
               ? text_plus(range->high, 1 - low)
               : xformat("%s - (%s)", text_plus(range->high, 1), range->low);
}

static isl_set *bounds_hold(const struct code_scope *scope, const struct range *range,
                            const struct polyhedron *part, size_t symbol, int sign)
{
    isl_set *all = set_everything(scope->context);
    for (size_t r = 0; r < part->count; r++) {
        if (part->rows[r].of[range->symbol] * sign > 0) {
            all = set_where(all,
                            linear_substitute(part->rows[r], range->symbol, linear_symbol(symbol)));
        }
    }
    return all;
}

static isl_set *side_holds(const struct code_scope *scope, const struct range *range, size_t symbol,
                           int sign)
{
    isl_set *common = bounds_hold(scope, range, &range->common, symbol, sign);
    isl_set *any = NULL;
    for (size_t p = 0; range->parts.count > 1 && p < range->parts.count; p++) {
        isl_set *own = bounds_hold(scope, range, &range->parts.items[p], symbol, sign);
        any = any ? set_or(any, own) : own;
    }
    return any ? isl_set_coalesce(set_and(common, any)) : common;
}

isl_set *range_holds(const struct code_scope *scope, const struct range *range, size_t symbol)
{
    return set_and(side_holds(scope, range, symbol, 1), side_holds(scope, range, symbol, -1));
}

// "a >= b", with no negative coefficient on either side.
static char *comparison_text(const struct code_scope *scope, const struct linear *row,
                             bool is_equality)
{
    struct linear sides[2] = {{0}, linear_constant(-row->constant)};
    for (size_t i = 0; i < MAX_SYMBOLS; i++) {
        sides[row->of[i] < 0].of[i] = llabs(row->of[i]);
    }
    const char *op = is_equality ? "==" : ">=";
    if (linear_is_constant(&sides[0])) {
        sides[0] = linear_shift(sides[1], row->constant);
        sides[1] = linear_constant(row->constant);
        op = is_equality ? "==" : "<=";
    }
    return xformat("%s %s %s", uniform_text(scope, sides[0]), op, uniform_text(scope, sides[1]));
}

static char *conjunction_text(const struct code_scope *scope, const struct polyhedron *part)
{
    struct strings tests = {0};
    for (size_t r = 0; r < part->count; r++) {
        const struct linear opposite = linear_scale(-1, part->rows[r]);
        bool is_equality = r + 1 < part->count && linear_equal(&opposite, &part->rows[r + 1]);
        strings_add_owned(&tests, comparison_text(scope, &part->rows[r], is_equality));
        r += is_equality;
    }
    return tests.count ? strings_join(&tests, " && ") : xstrdup("1");
}

const char *condition_text(const struct code_scope *scope, isl_set *condition)
{
    if (set_implies(scope->context, condition)) {
        return NULL;
    }
    const struct polyhedra parts = simplified(scope, condition);
    if (parts.count <= 1) {
        return parts.count ? conjunction_text(scope, &parts.items[0]) : "0";
    }
    struct strings alternatives = {0};
    for (size_t p = 0; p < parts.count; p++) {
        strings_format(&alternatives, "(%s)", conjunction_text(scope, &parts.items[p]));
    }
    return xformat("(%s)", strings_join(&alternatives, " || "));
}

const char *text_plus(const char *text, int64_t constant)
{
    int64_t number;
    if (is_number(text, &number)) {
        return xformat("%" PRId64, number + constant);
    }
    size_t length = strlen(text);
    const char *last = strrchr(text, ' ');
    if (last && last - text >= 2 && strchr("+-", last[-1]) && isdigit((unsigned char)last[1]) &&
        is_number(last + 1, &number)) {
        constant += last[-1] == '-' ? -number : number;
        length = last - 2 - text;
    }
    return constant ? xformat("%.*s %c %lld", (int)length, text, constant < 0 ? '-' : '+',
                              llabs(constant))
                    : xstrndup(text, length);
}
