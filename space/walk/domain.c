#include "space/walk/domain.h"

#include "base/map.h"

static struct value token(struct value value, int64_t identity)
{
    return (struct value){.kind = VALUE_LIST, .length = value.length, .integer = identity};
}

struct value domain_evaluate(const struct domain *domain, size_t leaf, const uint32_t *choices)
{
    struct value value = node_try(domain->leaves[leaf], choices);
    bool borrows = value.kind == VALUE_LIST || value.kind == VALUE_STRING;
    return borrows ? token(value, choices[domain->knob->variable.index]) : value;
}

// As domain_evaluate(), but equal strings get equal tokens.
static struct value evaluate_shared(const struct domain *domain, size_t leaf,
                                    const uint32_t *choices, struct map *strings)
{
    struct arena arena = {0};
    struct value value = node_evaluate(domain->leaves[leaf], choices, &arena);
    if (value.kind == VALUE_STRING) {
        bool added;
        union map_value *identity = map_put(strings, value.string, value.length, &added);
        identity->number = added ? strings->count : identity->number;
        value = token(value, -(int64_t)identity->number);
    } else if (value.kind == VALUE_LIST) {
        value = token(value, choices[domain->knob->variable.index]);
    }
    arena_clear(&arena);
    return value;
}

static void index_members(struct domain *domain)
{
    uint32_t *starts = domain->starts;
    memset(starts, 0, (domain->class_count + 2) * sizeof *starts);
    for (uint32_t i = 0; i < domain->span; i++) {
        if (domain->class_of[i] != DOMAIN_NO_CLASS) {
            starts[domain->class_of[i] + 2]++;
        }
    }
    for (uint32_t class_id = 0; class_id < domain->class_count; class_id++) {
        starts[class_id + 2] += starts[class_id + 1];
    }
    for (uint32_t i = 0; i < domain->span; i++) {
        if (domain->class_of[i] != DOMAIN_NO_CLASS) {
            domain->members[starts[domain->class_of[i] + 1]++] = domain->offset + i;
        }
    }
}

// Makes the next tier from the `rows` of the one below, and returns how many it has.
static uint32_t add_tier(struct domain *domain, uint32_t rows)
{
    size_t width = domain->leaf_count;
    uint32_t blocks = ((rows - 1) >> DOMAIN_BLOCK_BITS) + 1;
    const struct bound *below = domain->hulls[domain->tier_count++];
    struct bound **tier = &domain->hulls[domain->tier_count];
    *tier = xrealloc(*tier, blocks * width, sizeof **tier);
    for (uint32_t row = 0; row < rows; row++) {
        struct bound *hulls = *tier + (row >> DOMAIN_BLOCK_BITS) * width;
        for (size_t leaf = 0, cell = row * width; leaf < width; leaf++, cell++) {
            struct bound bound = below ? below[cell] : bound_of_value(domain->table[cell]);
            hulls[leaf] = row % (1 << DOMAIN_BLOCK_BITS) ? bound_hull(&hulls[leaf], &bound) : bound;
        }
    }
    return blocks;
}

static void index_classes(struct domain *domain)
{
    index_members(domain);
    domain->tier_count = 0;
    for (uint32_t rows = domain->class_count; rows > 1 || (rows && !domain->tier_count);) {
        rows = add_tier(domain, rows);
    }
}

static void find_classes(struct domain *domain, uint32_t *choices)
{
    bool all_differ = false;
    for (size_t leaf = 0; leaf < domain->leaf_count; leaf++) {
        all_differ |= domain->leaves[leaf]->op == OP_VARIABLE;
    }
    struct map classes = {0};
    struct map strings = {0};
    for (uint32_t i = 0; i < domain->span; i++) {
        struct value *row = domain->table + domain->class_count * domain->leaf_count;
        choices[domain->knob->variable.index] = domain->offset + i;
        for (size_t leaf = 0; leaf < domain->leaf_count; leaf++) {
            row[leaf] = evaluate_shared(domain, leaf, choices, &strings);
        }
        bool added = true;
        union map_value *class_id =
            all_differ ? &(union map_value){0}
                       : map_put(&classes, row, domain->leaf_count * sizeof *row, &added);
        class_id->number = added ? domain->class_count++ : class_id->number;
        domain->class_of[i] = class_id->number;
    }
    map_clear(&classes, NULL);
    map_clear(&strings, NULL);
}

void domain_scan(struct domain *domain, uint32_t *choices)
{
    size_t cells = domain->span * domain->leaf_count;
    if (cells == 0 || domain->span > VALUE_MAX_LENGTH || cells > EXPR_MAX_WORK) {
        domain->class_count = cells ? domain->span : 1;
        return;
    }
    domain->class_of = xrealloc(NULL, 3 * (size_t)domain->span + 2, sizeof(uint32_t));
    domain->members = domain->class_of + domain->span;
    domain->starts = domain->members + domain->span;
    domain->table = xrealloc(NULL, cells, sizeof *domain->table);
    find_classes(domain, choices);
    index_classes(domain);
}

void domain_keep(struct domain *domain, const bool *kept)
{
    size_t width = domain->leaf_count;
    uint32_t count = 0;
    for (uint32_t class_id = 0; class_id < domain->class_count; class_id++) {
        for (uint32_t at = domain->starts[class_id]; at < domain->starts[class_id + 1]; at++) {
            domain->class_of[domain->members[at] - domain->offset] =
                kept[class_id] ? count : DOMAIN_NO_CLASS;
        }
        memmove(domain->table + count * width, domain->table + class_id * width,
                width * sizeof *domain->table);
        count += kept[class_id];
    }
    domain->class_count = count;
    index_classes(domain);
}

void domain_clear(struct domain *domain)
{
    for (size_t tier = 0; tier < COUNT_OF(domain->hulls); tier++) {
        free(domain->hulls[tier]);
    }
    free(domain->class_of);
    free(domain->table);
    free(domain->leaves);
}
