#include "search/pruning.h"

#include "search/model/trials.h"

// Some of `knobs`, to be reset together.
struct group {
    size_t first;
    size_t count;
    uint32_t *trial; // Null unless that is being measured.
};

struct pruning {
    struct search_context *context;
    uint32_t *default_config;
    double tolerance;
    struct trials trials;
    uint32_t *kept;       // The result so far. Null until it is asked.
    size_t *knobs;        // Those in which it differed at first, the least useful first.
    struct group *groups; // In the same order.
    size_t group_count;
};

struct pruning *pruning_new(struct search_context *context, const uint32_t *default_config)
{
    size_t size = space_config_size(context->space);
    const struct pruning pruning = {
        context, xmemdup(default_config, size), .trials.config_size = size,
        .knobs = xcalloc(space_knob_count(context->space), sizeof(size_t))};
    return xmemdup(&pruning, sizeof pruning);
}

static void remove_group(struct pruning *pruning, size_t index)
{
    free(pruning->groups[index].trial);
    ARRAY_REMOVE(pruning->groups, pruning->group_count, index);
}

void pruning_free(struct pruning *pruning)
{
    if (pruning) {
        while (pruning->group_count > 0) {
            remove_group(pruning, 0);
        }
        trials_clear(&pruning->trials);
        free(pruning->groups);
        free(pruning->knobs);
        free(pruning->kept);
        free(pruning->default_config);
        free(pruning);
    }
}

void pruning_set_tolerance(struct pruning *pruning, double tolerance)
{
    pruning->tolerance = pruning->kept ? fmax(pruning->tolerance, tolerance) : tolerance;
}

void pruning_tell(struct pruning *pruning, const uint32_t *config, struct search_result result)
{
    result.status = result_may_win(result) ? OUTCOME_OK : OUTCOME_WRONG;
    trials_put(&pruning->trials, config, result);
}

static bool is_no_worse(const struct pruning *pruning, const struct trial *trial)
{
    double best = trial ? pruning->trials.ranked[0]->result.cost : 0;
    return trial && trial->result.status == OUTCOME_OK &&
           trial->result.cost <= best + pruning->tolerance * fabs(best);
}

static bool holds(const struct pruning *pruning)
{
    return pruning->kept && is_no_worse(pruning, trials_find(&pruning->trials, pruning->kept));
}

// Returns how many knobs differ from the default, and lists them in `out` unless it is null.
static size_t find_changes(const struct pruning *pruning, const uint32_t *config, size_t *out)
{
    const struct space *space = pruning->context->space;
    size_t count = 0;
    for (size_t knob = 0; knob < space_knob_count(space); knob++) {
        if (config[knob] != pruning->default_config[knob] &&
            space_knob_active(space, config, knob)) {
            if (out) {
                out[count] = knob;
            }
            count++;
        }
    }
    return count;
}

// How much better the trials with the kept value rank than the others.
static double usefulness(const struct pruning *pruning, size_t knob)
{
    double ranks[2] = {0, 0};
    double counts[2] = {0, 0};
    for (size_t rank = 0; rank < pruning->trials.count; rank++) {
        bool has_value = pruning->trials.ranked[rank]->config[knob] == pruning->kept[knob];
        ranks[has_value] += (double)rank;
        counts[has_value]++;
    }
    return ranks[0] / fmax(counts[0], 1) - ranks[1] / fmax(counts[1], 1);
}

static int compare_knobs(const void *left, const void *right, void *context)
{
    const double *uses = context;
    double a = uses[*(const size_t *)left];
    double b = uses[*(const size_t *)right];
    return (a > b) - (a < b);
}

static void split(struct pruning *pruning, size_t index)
{
    struct group whole = pruning->groups[index];
    (void)ARRAY_PUSH(pruning->groups, pruning->group_count);
    struct group *halves = &pruning->groups[index];
    memmove(halves + 1, halves, (pruning->group_count - index - 1) * sizeof whole);
    halves[0] = (struct group){whole.first, (whole.count + 1) / 2, NULL};
    halves[1] = (struct group){whole.first + halves[0].count, whole.count / 2, NULL};
}

// Starts from the trial with the fewest changes, among those that are no worse than the best.
static void start(struct pruning *pruning)
{
    const struct trials *trials = &pruning->trials;
    const uint32_t *simplest = trials->ranked[0]->config;
    size_t count = find_changes(pruning, simplest, NULL);
    for (size_t i = 1; i < trials->count && is_no_worse(pruning, trials->ranked[i]); i++) {
        size_t changes = find_changes(pruning, trials->ranked[i]->config, NULL);
        simplest = changes < count ? trials->ranked[i]->config : simplest;
        count = changes < count ? changes : count;
    }
    free(pruning->kept);
    pruning->kept = xmemdup(simplest, trials->config_size);
    find_changes(pruning, simplest, pruning->knobs);
    double *uses = xcalloc(space_knob_count(pruning->context->space), sizeof *uses);
    for (size_t i = 0; i < count; i++) {
        uses[pruning->knobs[i]] = usefulness(pruning, pruning->knobs[i]);
    }
    qsort_r(pruning->knobs, count, sizeof *pruning->knobs, compare_knobs, uses);
    free(uses);
    while (pruning->group_count > 0) {
        remove_group(pruning, 0);
    }
    if (count > 0) {
        ARRAY_PUSH(pruning->groups, pruning->group_count)->count = count;
    }
}

// False if the result is not valid.
static bool reset_group(const struct pruning *pruning, const struct group *group, uint32_t *config)
{
    const struct space *space = pruning->context->space;
    memcpy(config, pruning->kept, pruning->trials.config_size);
    for (size_t i = group->first; i < group->first + group->count; i++) {
        config[pruning->knobs[i]] = pruning->default_config[pruning->knobs[i]];
    }
    return space_config_assign(space, &(struct strings){0}, config, &(struct error){0}) &&
           space_allows(space, config);
}

// Acts on what is known of the group. False if its trial, which is then in `config`, is needed.
// A group that cost something beside an earlier result is taken to do so still.
static bool settle(struct pruning *pruning, size_t index, uint32_t *config)
{
    struct group *group = &pruning->groups[index];
    bool is_valid = reset_group(pruning, group, config);
    const struct trial *earlier = group->trial ? trials_find(&pruning->trials, group->trial) : NULL;
    const struct trial *trial = trials_find(&pruning->trials, config);
    if (earlier) {
        free(group->trial);
        group->trial = NULL;
    }
    if (is_valid && !trial && (!earlier || is_no_worse(pruning, earlier))) {
        return false;
    }
    if (is_no_worse(pruning, trial)) {
        memcpy(pruning->kept, config, pruning->trials.config_size);
    }
    if (is_no_worse(pruning, trial) || group->count == 1) {
        remove_group(pruning, index);
    } else {
        free(group->trial);
        split(pruning, index);
    }
    return true;
}

enum ask pruning_ask(struct pruning *pruning, uint32_t *config)
{
    if (pruning_is_done(pruning)) {
        return ASK_EXHAUSTED;
    }
    if (!holds(pruning)) {
        start(pruning);
    }
    for (size_t i = 0; i < pruning->group_count;) {
        i = settle(pruning, i, config) ? 0 : i + 1;
    }
    for (size_t i = 0; i < pruning->group_count; i++) {
        struct group *group = &pruning->groups[i];
        if (!group->trial && reset_group(pruning, group, config)) {
            group->trial = xmemdup(config, pruning->trials.config_size);
            if (seen_set_state(pruning->context->seen_set, config) == CONFIG_UNSEEN) {
                return ASK_READY;
            }
        }
    }
    return pruning->group_count > 0 ? ASK_WAIT : ASK_EXHAUSTED;
}

bool pruning_is_done(const struct pruning *pruning)
{
    const struct trials *trials = &pruning->trials;
    return trials->count == 0 || trials->ranked[0]->result.status != OUTCOME_OK ||
           (holds(pruning) && pruning->group_count == 0);
}

const uint32_t *pruning_result(const struct pruning *pruning, double *cost)
{
    if (!holds(pruning)) {
        return NULL;
    }
    *cost = trials_find(&pruning->trials, pruning->kept)->result.cost;
    return pruning->kept;
}
