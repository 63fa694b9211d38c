#include "space/walk/narrowing.h"

// Sets `holds`. False if the check cannot hold. One that is a mistake stays open to the end, since
// another may yet rule the configuration out.
static inline bool judge(struct narrowing *narrowing, struct check *check)
{
    const struct term_state *state = &check->root->state;
    if (state->certainty == CERTAINTY_OPEN) {
        check->holds = !state->bound.may_fail && !bound_may_be_false(&state->bound);
        return bound_may_be_true(&state->bound);
    }
    check->holds = value_is_true(state->value);
    if (value_is_mistake(state->value)) {
        return narrowing->doubtful = true;
    }
    return check->holds;
}

static void reset_term(struct narrowing *narrowing, struct term *term)
{
    if (term->children) {
        for (uint32_t i = 0; i < term->node->child_count; i++) {
            reset_term(narrowing, term->children[i]);
        }
        term_update(term, narrowing->choices);
    } else if (term->first_level != UINT32_MAX) {
        const struct domain *domain = &narrowing->levels[term->first_level].domain;
        const struct bound *hulls = domain->hulls[domain->tier_count];
        term_set_bound(term, hulls ? hulls[term->leaf] : BOUND_UNKNOWN);
    }
}

static void choose(struct narrowing *narrowing, const struct domain *domain, uint32_t class_id)
{
    uint32_t choice = domain_member(domain, domain_start(domain, class_id));
    narrowing->choices[domain->knob->variable.index] = choice;
}

void narrowing_reset(struct narrowing *narrowing)
{
    for (size_t i = 0; i < narrowing->level_count; i++) {
        choose(narrowing, &narrowing->levels[i].domain, 0);
    }
    for (size_t i = 0; i < narrowing->check_count; i++) {
        reset_term(narrowing, narrowing->checks[i].root);
        narrowing->empty |= !judge(narrowing, &narrowing->checks[i]);
    }
}

void narrowing_enter(struct level *level)
{
    level->open_count = 0;
    for (size_t w = 0; w < level->watch_count; w++) {
        struct watch *watch = &level->watches[w];
        if (!watch->check->holds) {
            level->open[level->open_count++] = watch;
            for (size_t i = 0; i < watch->term_count; i++) {
                watch->saved[i] = watch->terms[i]->state;
            }
        }
    }
}

void narrowing_leave(struct level *level)
{
    for (size_t w = 0; w < level->open_count; w++) {
        struct watch *watch = level->open[w];
        watch->check->holds = false;
        for (size_t i = 0; i < watch->term_count; i++) {
            watch->terms[i]->state = watch->saved[i];
        }
    }
}

// Narrows the knob to the block of this tier that starts at `class_id`. Tier 0 is the class alone.
static inline bool narrow(struct narrowing *narrowing, struct level *level, uint32_t class_id,
                          unsigned tier)
{
    const struct domain *domain = &level->domain;
    size_t row = (class_id >> (tier * DOMAIN_BLOCK_BITS)) * domain->leaf_count;
    choose(narrowing, domain, class_id);
    narrowing->steps++;
    for (size_t w = 0; w < level->open_count; w++) {
        const struct watch *watch = level->open[w];
        for (size_t i = 0; i < watch->term_count; i++) {
            struct term *term = watch->terms[i];
            if (term->children) {
                narrowing->steps += term_update(term, narrowing->choices);
            } else if (tier) {
                term_set_bound(term, domain->hulls[tier][row + term->leaf]);
            } else if (domain->table) {
                term_set_value(term, domain->table[row + term->leaf]);
            } else {
                term_set_value(term, domain_evaluate(domain, term->leaf, narrowing->choices));
                narrowing->steps += 8 * (uint64_t)term->node->size;
            }
        }
        if (!judge(narrowing, watch->check)) {
            return false;
        }
    }
    return true;
}

bool narrowing_fix(struct narrowing *narrowing, struct level *level, uint32_t class_id)
{
    return narrow(narrowing, level, class_id, 0);
}

static bool all_hold(const struct level *level)
{
    for (size_t w = 0; w < level->open_count; w++) {
        if (!level->open[w]->check->holds) {
            return false;
        }
    }
    return true;
}

// The tier of the largest block that starts at `class_id` and is worth a try.
static unsigned first_tier(const struct domain *domain, uint32_t class_id)
{
    unsigned tier = 0;
    while (tier + 1 < domain->tier_count && domain->class_count >= 2 << DOMAIN_BLOCK_BITS &&
           class_id % (1U << (tier + 1) * DOMAIN_BLOCK_BITS) == 0) {
        tier++;
    }
    return tier;
}

bool narrowing_next(struct narrowing *narrowing, struct level *level, struct class_range *run,
                    uint64_t step_limit)
{
    uint32_t count = level->domain.class_count;
    if (level->open_count == 0 && run->end < count) {
        *run = (struct class_range){run->end, count};
        return narrow(narrowing, level, run->first, 0) && narrowing->steps < step_limit;
    }
    while (run->end < count && narrowing->steps < step_limit) {
        unsigned tier = first_tier(&level->domain, run->end);
        bool possible;
        while ((possible = narrow(narrowing, level, run->end, tier)) && tier && !all_hold(level)) {
            tier--;
        }
        uint32_t size = 1U << tier * DOMAIN_BLOCK_BITS;
        *run = (struct class_range){run->end, count - run->end < size ? count : run->end + size};
        if (possible) {
            return true;
        }
    }
    return false;
}

bool narrowing_complete(struct narrowing *narrowing)
{
    for (size_t i = 0; narrowing->doubtful && i < narrowing->check_count; i++) {
        if (narrowing->checks[i].holds) {
            continue;
        }
        if (!narrowing->mistaken) {
            narrowing->mistaken = &narrowing->checks[i];
            narrowing->mistaken_choices =
                arena_copy(&narrowing->arena, narrowing->choices, narrowing->config_size);
        }
        return false;
    }
    return true;
}

// Writes the largest parts of the term that the fixed knobs have made exact.
static struct key_entry *add_to_key(const struct term *term, uint32_t level, struct key_entry *out)
{
    const struct value *value = &term->state.value;
    if (term->state.certainty == CERTAINTY_EXACT) {
        out->label = term->number * (VALUE_FAULT + 1) + value->kind;
        int64_t contents = value->kind == VALUE_FAULT ? value->fault : value->integer;
        memcpy(out->contents, &contents, sizeof contents);
        return out + 1;
    }
    for (uint32_t i = 0; term->children && i < term->node->child_count; i++) {
        if (term->children[i]->first_level < level) {
            out = add_to_key(term->children[i], level, out);
        }
    }
    return out;
}

size_t narrowing_key(struct narrowing *narrowing, uint32_t level, struct key_entry *key)
{
    struct key_entry *out = key;
    *out++ = (struct key_entry){.label = level};
    for (size_t i = 0; i < narrowing->check_count; i++) {
        const struct check *check = &narrowing->checks[i];
        if (!check->holds && check->root->first_level < level) {
            out = add_to_key(check->root, level, out);
        }
    }
    narrowing->steps += narrowing->check_count / 4 + (out - key);
    return (out - key) * sizeof *key;
}
