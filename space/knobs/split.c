// A knob that splits a loop into nested ones. Its parts are their extents, outermost first.
#include <inttypes.h>

#include "space/knobs/paths.h"

#define MAX_EXTENT (INT64_C(1) << 40)

static const struct policy {
    const char *name;
    bool factors;
    bool powers;
} policies[] = {{"factors", true, false}, {"power2", false, true}, {"both", true, true}};

// Of a number above 1.
static int64_t least_prime(int64_t number, int64_t from)
{
    for (int64_t prime = from; prime * prime <= number; prime += 1 + (prime > 2)) {
        if (number % prime == 0) {
            return prime;
        }
    }
    return number;
}

static int compare_values(const void *a, const void *b)
{
    return value_order(*(const struct value *)a, *(const struct value *)b);
}

// The sizes that an inner part may have, in ascending order.
static struct value list_sizes(int64_t extent, const struct policy *policy, struct arena *arena)
{
    struct value *sizes = NULL;
    size_t count = 0;
    *ARRAY_PUSH(sizes, count) = value_integer(1);
    for (int64_t rest = policy->factors ? extent : 1, prime = 2; rest > 1;) {
        prime = least_prime(rest, prime);
        for (size_t run = count; rest % prime == 0; rest /= prime) {
            for (size_t i = 0; i < run; i++) {
                int64_t size = sizes[count - run].integer * prime;
                *ARRAY_PUSH(sizes, count) = value_integer(size);
            }
        }
    }
    for (int64_t power = 2; policy->powers && power <= extent; power *= 2) {
        if (!policy->factors || extent % power != 0) {
            *ARRAY_PUSH(sizes, count) = value_integer(power);
        }
    }
    qsort(sizes, count, sizeof *sizes, compare_values);
    struct value list = value_list(arena_copy(arena, sizes, count * sizeof *sizes), count);
    free(sizes);
    return list;
}

// The state is twice the whole tiles that the inner parts leave, plus one if there is a tail.
static size_t branch_split(const struct knob *knob, uint32_t part, int64_t state,
                           struct path_step *out)
{
    int64_t tiles = state / 2;
    if (part == 0) {
        *out = (struct path_step){.part = value_integer(tiles + state % 2)};
        return 1;
    }
    const struct value *sizes = knob->labels.items;
    size_t count = 0;
    for (uint32_t i = 0; i < knob->labels.length && sizes[i].integer <= tiles; i++) {
        bool tail = state % 2 || tiles % sizes[i].integer;
        if (!tail || knob->has_tail) {
            out[count++] = (struct path_step){sizes[i], tiles / sizes[i].integer * 2 + tail};
        }
    }
    return count;
}

// Sets the outermost part to what the others leave.
static bool cover_extent(const struct knob *knob, struct value *parts)
{
    int64_t rest = knob->extent;
    for (uint32_t i = 1; i < knob->part_count; i++) {
        if (parts[i].kind != VALUE_INTEGER || parts[i].integer < 1) {
            return false;
        }
        rest = (rest - 1) / parts[i].integer + 1;
    }
    parts[0] = value_integer(rest);
    return true;
}

static bool read_candidates(struct knob *knob, const struct json *source, const struct scope *scope,
                            struct error *err)
{
    struct value list;
    if (!knob_read_candidates(knob, source, scope, &list, err)) {
        return false;
    }
    struct value *splits = arena_take(&knob->arena, list.length * sizeof *splits);
    for (uint32_t i = 0; i < list.length; i++) {
        const struct value *given = list.items[i].items;
        struct value *parts = arena_copy(&knob->arena, given, knob->part_count * sizeof *parts);
        if (!cover_extent(knob, parts) || given[0].kind != VALUE_INTEGER) {
            return json_error(source, err, "candidate %u: parts are whole numbers above zero", i);
        }
        if (given[0].integer != -1 && given[0].integer != parts[0].integer) {
            return json_error(source, err,
                              "candidate %u does not make up the extent %" PRId64
                              ": its first part should be %" PRId64 ", or -1 for the rest",
                              i, knob->extent, parts[0].integer);
        }
        splits[i] = value_list(parts, knob->part_count);
    }
    return knob_list(knob, value_list(splits, list.length), source, err);
}

static bool read_policy(struct knob *knob, const struct json *source, struct error *err)
{
    const char *name = "factors";
    if (!json_get_text(source, &name, err)) {
        return false;
    }
    struct suggestion suggestion = {.typed = name};
    for (const struct policy *policy = policies; policy < policies + COUNT_OF(policies); policy++) {
        if (strcmp(policy->name, name) == 0) {
            knob->labels = list_sizes(knob->extent, policy, &knob->arena);
            knob->has_tail = policy->powers;
            return true;
        }
        suggestion_offer(&suggestion, policy->name);
    }
    return json_error(source, err, "expected \"factors\", \"power2\" or \"both\"%s",
                      suggestion_text(&suggestion).text);
}

static bool read_number(struct knob *knob, const struct json *source, const struct scope *scope,
                        int64_t most, int64_t *out, struct error *err)
{
    struct value number;
    if (!expr_read_constant(source, scope, &knob->arena, &number, err)) {
        return false;
    }
    number = number.kind == VALUE_REAL ? value_simplest(number.real) : number;
    if (number.kind != VALUE_INTEGER || number.integer < 1 || number.integer > most) {
        return json_error(source, err, "expected a whole number from 1 to %" PRId64, most);
    }
    *out = number.integer;
    return true;
}

static bool read_split(struct knob *knob, const struct json *source, const struct scope *scope,
                       struct error *err)
{
    struct json extent = json_member(source, "split");
    struct json parts = json_member(source, "parts");
    struct json policy = json_member(source, "policy");
    struct json candidates = json_member(source, "candidates");
    int64_t part_count = candidates.item ? 0 : 2;
    if (!read_number(knob, &extent, scope, MAX_EXTENT, &knob->extent, err) ||
        (parts.item && !read_number(knob, &parts, scope, KNOB_MAX_PARTS, &part_count, err))) {
        return false;
    }
    if (candidates.item && policy.item) {
        return json_error(&policy, err, "a split has \"policy\" or \"candidates\", not both");
    }
    knob->part_count = part_count;
    bool ok = candidates.item ? read_candidates(knob, &candidates, scope, err)
                              : read_policy(knob, &policy, err) &&
                                    knob_spell(knob, branch_split, 2 * knob->extent, source, err);
    knob->feature_kind = FEATURE_SIZE;
    knob->feature_count = knob->part_count;
    return ok;
}

// One of a number's prime factors, each as likely as it is frequent.
static int64_t random_prime(int64_t number, struct rng *rng)
{
    int64_t chosen = 1;
    for (int64_t prime = 2, seen = 1; number > 1; number /= prime, seen++) {
        prime = least_prime(number, prime);
        chosen = rng_below(rng, seen) == 0 ? prime : chosen;
    }
    return chosen;
}

// Shifts a prime factor from one level to another. Where tails are allowed, may instead give an
// inner level the next larger or smaller size.
static uint32_t move_split(const struct knob *knob, struct rng *rng, uint32_t choice)
{
    struct value parts[KNOB_MAX_PARTS];
    knob_parts(knob, choice, parts);
    uint32_t from = rng_below(rng, knob->part_count);
    uint32_t to = (from + 1 + rng_below(rng, knob->part_count - 1)) % knob->part_count;
    if (knob->has_tail && (from == 0 || to == 0)) {
        struct value *inner = &parts[from + to];
        uint32_t place = value_find(knob->labels, *inner) + (to ? 1 : -1);
        *inner = place < knob->labels.length ? knob->labels.items[place] : *inner;
    } else {
        int64_t prime = random_prime(parts[from].integer, rng);
        parts[from].integer /= prime;
        if (__builtin_mul_overflow(parts[to].integer, prime, &parts[to].integer)) {
            return KNOB_NO_CHOICE;
        }
    }
    cover_extent(knob, parts);
    return knob_find(knob, value_list(parts, knob->part_count));
}

static void split_features(const struct knob *knob, uint32_t choice, double *out)
{
    struct value parts[KNOB_MAX_PARTS];
    knob_parts(knob, choice, parts);
    for (uint32_t i = 0; i < knob->part_count; i++) {
        out[i] = (double)parts[i].integer;
    }
}

const struct knob_ops knob_split = {
    .name = "split",
    .keys = (const char *const[]){"split", "parts", "policy", "candidates", "when", NULL},
    .read = read_split,
    .move = move_split,
    .features = split_features,
};
