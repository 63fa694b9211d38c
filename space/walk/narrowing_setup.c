// Turns a group's constraints into terms.
#include "space/walk/narrowing.h"
#include "space/walk/rewrite.h"

struct setup {
    struct narrowing *narrowing;
    uint32_t *level_of; // For each knob.
};

static struct term *add_term(const struct setup *setup, const struct node *node)
{
    struct arena *arena = &setup->narrowing->arena;
    struct term *term = arena_take(arena, sizeof *term);
    *term = (struct term){
        .node = node, .first_level = UINT32_MAX, .number = setup->narrowing->term_count++};
    bool stands_alone = node_stands_alone(node);
    if (!node->varies) {
        term_set_value(term, stands_alone ? node_try(node, NULL) : value_list(NULL, 0));
    } else if (node->sole && stands_alone) {
        term->first_level = setup->level_of[node->sole->index];
        struct domain *domain = &setup->narrowing->levels[term->first_level].domain;
        term->leaf = domain->leaf_count;
        *ARRAY_PUSH(domain->leaves, domain->leaf_count) = node;
    } else {
        term->children = arena_take(arena, node->child_count * sizeof *term->children);
        for (uint32_t i = 0; i < node->child_count; i++) {
            uint32_t level = (term->children[i] = add_term(setup, node->children[i]))->first_level;
            term->first_level = level < term->first_level ? level : term->first_level;
        }
    }
    return term;
}

// Adds the terms that the knob at `level` affects, and says whether this is one.
static bool gather(struct watch *watch, struct term *term, uint32_t level)
{
    bool affected = term->first_level == level;
    for (uint32_t i = 0;
         term->children && term->first_level <= level && i < term->node->child_count; i++) {
        affected |= gather(watch, term->children[i], level);
    }
    if (affected) {
        *ARRAY_PUSH(watch->terms, watch->term_count) = term;
    }
    return affected;
}

static void add_watches(const struct setup *setup, struct check *check)
{
    uint32_t *knobs = NULL;
    size_t count = 0;
    plan_add_knobs(check->test.node, &knobs, &count);
    for (size_t i = 0; i < count; i++) {
        struct level *level = &setup->narrowing->levels[setup->level_of[knobs[i]]];
        struct watch *watch = ARRAY_PUSH(level->watches, level->watch_count);
        watch->check = check;
        gather(watch, check->root, setup->level_of[knobs[i]]);
        watch->saved =
            arena_take(&setup->narrowing->arena, watch->term_count * sizeof *watch->saved);
    }
    free(knobs);
}

static void add_levels(const struct setup *setup, const struct space *space,
                       const struct plan_group *plan, const uint32_t *pins)
{
    struct narrowing *narrowing = setup->narrowing;
    narrowing->level_count = plan->knob_count;
    narrowing->levels = arena_take(&narrowing->arena, plan->knob_count * sizeof(struct level));
    for (size_t i = 0; i < plan->knob_count; i++) {
        const struct knob *knob = &space->knobs[plan->knobs[i]];
        bool pinned = pins && pins[plan->knobs[i]] != KNOB_NO_CHOICE;
        narrowing->levels[i] = (struct level){
            .domain.knob = knob,
            .domain.offset = pinned ? pins[plan->knobs[i]] : 0,
            .domain.span = pinned ? 1 : knob->variable.count,
        };
        setup->level_of[plan->knobs[i]] = i;
    }
}

static void build(struct narrowing *narrowing, const struct space *space,
                  const struct plan_group *plan, const uint32_t *pins, bool rewrite)
{
    struct arena *arena = &narrowing->arena;
    *narrowing = (struct narrowing){
        .choices = space_config_new(space),
        .config_size = space_config_size(space),
        .check_count = plan->test_count,
    };
    const struct setup setup = {narrowing, arena_take(arena, narrowing->config_size)};
    add_levels(&setup, space, plan, pins);
    narrowing->checks = arena_take(arena, plan->test_count * sizeof *narrowing->checks);
    for (size_t i = 0; i < plan->test_count; i++) {
        const struct node *node = plan->tests[i].node;
        if (rewrite) {
            node = rewrite_order(node, setup.level_of, arena);
            node = rewrite_cap(space, rewrite_remainders(space, node, arena), arena);
        }
        narrowing->checks[i] = (struct check){plan->tests[i], add_term(&setup, node), false};
        add_watches(&setup, &narrowing->checks[i]);
    }
    for (size_t i = 0; i < narrowing->level_count; i++) {
        struct level *level = &narrowing->levels[i];
        level->open = arena_take(arena, level->watch_count * sizeof *level->open);
        domain_scan(&level->domain, narrowing->choices);
    }
    narrowing_reset(narrowing);
}

// Order does not matter to whole numbers that are far from overflowing.
static bool is_regrouped_safely(const struct term *term)
{
    const struct bound *bound = &term->state.bound;
    bool adds = term->node->op == OP_ADD;
    bool safe = !term->node->regrouped ||
                (bound->whole && !bound->may_fail && bound->high < 0x1p52 &&
                 (adds ? bound->low > -0x1p52 : bound->low >= 0 && bound->high > 0));
    for (uint32_t i = 0; safe && term->children && i < term->node->child_count; i++) {
        safe = is_regrouped_safely(term->children[i]);
    }
    return safe;
}

void narrowing_init(struct narrowing *narrowing, const struct space *space,
                    const struct plan_group *plan, const uint32_t *pins)
{
    build(narrowing, space, plan, pins, true);
    for (size_t i = 0; i < narrowing->check_count; i++) {
        if (!is_regrouped_safely(narrowing->checks[i].root)) {
            narrowing_clear(narrowing);
            build(narrowing, space, plan, pins, false);
            return;
        }
    }
}

void narrowing_clear(struct narrowing *narrowing)
{
    for (size_t i = 0; i < narrowing->level_count; i++) {
        struct level *level = &narrowing->levels[i];
        for (size_t w = 0; w < level->watch_count; w++) {
            free(level->watches[w].terms);
        }
        free(level->watches);
        domain_clear(&level->domain);
    }
    free(narrowing->choices);
    arena_clear(&narrowing->arena);
}

static bool drop_values_of(struct narrowing *narrowing, struct level *level)
{
    struct domain *domain = &level->domain;
    bool *kept = xcalloc(domain->class_count, sizeof *kept);
    uint32_t kept_count = 0;
    narrowing_enter(level);
    for (struct class_range run = {0}; narrowing_next(narrowing, level, &run, UINT64_MAX);) {
        memset(kept + run.first, true, run.end - run.first);
        kept_count += run.end - run.first;
    }
    narrowing_leave(level);
    bool shrinks = kept_count < domain->class_count;
    if (kept_count == 0) {
        narrowing->empty = true;
    } else if (shrinks) {
        domain_keep(domain, kept);
        narrowing_reset(narrowing);
    }
    free(kept);
    return shrinks;
}

void narrowing_drop_values(struct narrowing *narrowing)
{
    enum {
        MOST_ROUNDS = 8
    };
    bool shrank = true;
    for (int round = 0; shrank && round < MOST_ROUNDS; round++) {
        shrank = false;
        for (size_t i = 0; !narrowing->empty && i < narrowing->level_count; i++) {
            if (narrowing->levels[i].domain.table) {
                shrank |= drop_values_of(narrowing, &narrowing->levels[i]);
            }
        }
    }
}

struct bound narrowing_bound(const struct space *space, const struct node *node)
{
    struct plan_group plan = {.tests = &(struct test){.node = node}, .test_count = 1};
    plan_add_knobs(node, &plan.knobs, &plan.knob_count);
    struct narrowing narrowing;
    build(&narrowing, space, &plan, NULL, false);
    struct bound bound = narrowing.checks[0].root->state.bound;
    narrowing_clear(&narrowing);
    free(plan.knobs);
    return bound;
}
