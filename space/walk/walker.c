#include "space/walk/walker.h"

#include <float.h>

// One group of every knob, with no constraints.
static struct walk_plan plan_listed(const struct space *space)
{
    struct walk_plan plan = {0};
    struct plan_group *group = ARRAY_PUSH(plan.groups, plan.group_count);
    for (size_t knob = 0; knob < space->knob_count; knob++) {
        *ARRAY_PUSH(group->knobs, group->knob_count) = knob;
    }
    return plan;
}

static void place_knobs(struct walker *walker, struct group *group)
{
    for (size_t i = 0; i < group->narrowing.level_count; i++) {
        const struct level *level = &group->narrowing.levels[i];
        const struct variable *knob = &level->domain.knob->variable;
        walker->places[knob->index] = (struct knob_place){group, level};
        if (knob->count > 1) {
            walker->movable[walker->movable_count++] = knob->index;
        }
    }
}

struct walker *walker_new_variant(const struct space *space, const bool *ignored,
                                  const uint32_t *pins)
{
    struct walk_plan plan = space->restricted ? plan_listed(space) : plan_groups(space, ignored);
    struct walker *walker = xcalloc(1, sizeof *walker);
    *walker = (struct walker){
        .space = space,
        .groups = xcalloc(plan.group_count + 1, sizeof *walker->groups),
        .group_count = plan.group_count,
        .places = xcalloc(space->knob_count + 1, sizeof *walker->places),
        .movable = space_config_new(space),
        .listed = space_config_new(space),
        .last_from = space_config_new(space),
        .last_to = space_config_new(space),
    };
    for (size_t i = 0; i < plan.group_count; i++) {
        group_init(&walker->groups[i], space, &plan.groups[i], pins);
        place_knobs(walker, &walker->groups[i]);
    }
    plan_free_groups(&plan);
    return walker;
}

struct walker *walker_new(const struct space *space)
{
    return walker_new_variant(space, NULL, NULL);
}

void walker_free(struct walker *walker)
{
    if (!walker) {
        return;
    }
    for (size_t i = 0; i < walker->group_count; i++) {
        group_clear(&walker->groups[i]);
    }
    free(walker->groups);
    free(walker->places);
    free(walker->movable);
    free(walker->listed);
    free(walker->last_from);
    free(walker->last_to);
    free(walker);
}

static struct space_size known_size(const struct walker *walker)
{
    struct space_size size = {1, true};
    for (size_t i = 0; i < walker->group_count; i++) {
        if (walker->groups[i].graph && walker->groups[i].count == 0) {
            return (struct space_size){0, true};
        }
        size.count = fmin(size.count * walker->groups[i].count, DBL_MAX);
        size.exact &= walker->groups[i].graph != NULL;
    }
    return size;
}

// Each group that cannot be counted leaves less for the next, so many take little longer than one.
static void count_groups(struct walker *walker, enum effort effort)
{
    uint64_t failures = 0;
    for (size_t i = 0; i < walker->group_count; i++) {
        group_count(&walker->groups[i], effort, (1 + failures) * (1 + failures));
        failures += !walker->groups[i].graph;
    }
}

struct space_size walker_count(struct walker *walker, enum effort effort)
{
    if (!walker->sized) {
        count_groups(walker, EFFORT_LITTLE);
        walker->sized = true;
    }
    if (effort > EFFORT_LITTLE && !known_size(walker).exact) {
        count_groups(walker, effort);
    }
    return known_size(walker);
}

struct space_size walker_size(struct walker *walker)
{
    return walker_count(walker, EFFORT_LITTLE);
}

char *walker_count_text(const struct walker *walker)
{
    struct space_size size = known_size(walker);
    for (size_t i = 0; i < walker->group_count; i++) {
        size.count *= walker->groups[i].graph || !walker->groups[i].seems_empty;
    }
    if (!size.exact || size.count == 0) {
        return xformat("%.3g", size.count);
    }
    struct bignum count = bignum_of(1);
    for (size_t i = 0; i < walker->group_count; i++) {
        bignum_multiply(&count, graph_exact_count(walker->groups[i].graph));
    }
    return bignum_take_text(&count);
}

static bool blame_mistake(const struct space *space, const struct narrowing *narrowing,
                          struct error *err)
{
    const struct test *test = &narrowing->mistaken->test;
    const uint32_t *choices = narrowing->mistaken_choices;
    rule_blame(space, test->rule, node_try(test->node, choices), err);
    uint32_t *knobs = NULL;
    size_t count = 0;
    plan_add_knobs(test->node, &knobs, &count);
    for (size_t i = 0; i < count; i++) {
        char *word = space_choice_word(space, knobs[i], choices[knobs[i]]);
        error_append(err, "%s %s=%s", i ? "" : "\n    with", space_knob_name(space, knobs[i]),
                     word);
        free(word);
    }
    free(knobs);
    return false;
}

bool walker_check(const struct walker *walker, struct error *err)
{
    for (size_t i = 0; i < walker->group_count; i++) {
        if (walker->groups[i].narrowing.mistaken) {
            return blame_mistake(walker->space, &walker->groups[i].narrowing, err);
        }
        if (walker->groups[i].gave_up_listing) {
            return error_failed(err, "valid configurations are too rare to list: gave up looking");
        }
    }
    return true;
}

static bool start_groups(struct walker *walker, size_t first)
{
    for (size_t i = first; i < walker->group_count; i++) {
        if (!group_first(&walker->groups[i], walker->listed)) {
            return false;
        }
    }
    return true;
}

// Like an odometer, whose last group turns fastest.
static bool advance(struct walker *walker)
{
    for (size_t i = walker->group_count; i-- > 0;) {
        struct group *group = &walker->groups[i];
        if (group_next(group, walker->listed)) {
            return start_groups(walker, i + 1);
        }
        if (group->gave_up_listing) {
            break;
        }
    }
    return false;
}

bool walker_next(struct walker *walker, uint32_t *config)
{
    bool found = walker->listing == LISTING_NOT_BEGUN
                     ? walker_size(walker).count > 0 && start_groups(walker, 0)
                     : walker->listing == LISTING_UNDER_WAY && advance(walker);
    walker->listing = found ? LISTING_UNDER_WAY : LISTING_OVER;
    if (found) {
        memcpy(config, walker->listed, space_config_size(walker->space));
    }
    return found;
}

void walker_rewind(struct walker *walker)
{
    walker->listing = LISTING_NOT_BEGUN;
    for (size_t i = 0; i < walker->group_count; i++) {
        walker->groups[i].gave_up_listing = false;
    }
}

bool walker_sample(struct walker *walker, struct rng *rng, uint32_t *config)
{
    bool found = walker_size(walker).count > 0;
    for (size_t i = 0; found && i < walker->group_count; i++) {
        found = group_sample(&walker->groups[i], rng, config);
    }
    return found;
}
