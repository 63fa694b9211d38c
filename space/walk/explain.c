#include "space/explain.h"

#include <float.h>

#include "space/walk/walker.h"

enum {
    MOST_UNUSED_SHOWN = 8,
    MOST_RULES_EXPLAINED = 200,
    FEW_RULES = 8,
};

static void account_for_unused(const struct walker *walker, size_t knob, struct knob_account *out)
{
    const struct knob_place *place = &walker->places[knob];
    const struct domain *domain = &place->level->domain;
    if (!domain->table) {
        return;
    }
    bool *used = xcalloc(domain->class_count, sizeof *used);
    if (place->group->graph) {
        graph_mark_used(place->group->graph, place->level - place->group->narrowing.levels, used);
    } else {
        memset(used, true, domain->class_count);
    }
    for (uint32_t choice = 0; choice < domain->span; choice++) {
        uint32_t class_id = domain_class(domain, choice);
        if ((class_id == DOMAIN_NO_CLASS || !used[class_id]) &&
            out->unused_count++ < MOST_UNUSED_SHOWN) {
            strings_add_owned(&out->unused, space_choice_word(walker->space, knob, choice));
        }
    }
    free(used);
}

// The range of each side of a comparison that is more than a knob or a constant.
static void add_bounds(const struct space *space, const struct rule *rule, const struct node *node,
                       struct strings *out)
{
    bool compares = operation_compares(node->op);
    for (uint32_t i = 0; (compares || node->op == OP_AND) && i < node->child_count; i++) {
        const struct node *side = node->children[i];
        if (!compares) {
            add_bounds(space, rule, side, out);
            continue;
        }
        struct bound bound = side->varies ? narrowing_bound(space, side) : BOUND_UNKNOWN;
        if (bound_is_known(&bound) && side->op != OP_MODULO) {
            int length = (int)(side->end - side->start);
            char *line = xformat("%.*s is %.15g to %.15g", length > 40 ? 0 : length,
                                 rule->expr->text + side->start, bound.low, bound.high);
            char *named = xformat("%s%s", length <= 40 ? "" : i ? "the right" : "the left", line);
            strings_add_unique(out, named);
            free(named);
            free(line);
        }
    }
}

static char *rule_bounds(const struct space *space, const struct rule *rule)
{
    struct strings lines = {0};
    add_bounds(space, rule, rule->test, &lines);
    char *text = lines.count ? strings_join(&lines, ", ") : NULL;
    strings_clear(&lines);
    return text;
}

static char *rule_text(const struct rule *rule)
{
    char *text = rule->unless
                     ? xformat("%s only when %s", rule->unless->variable.name, rule->expr->text)
                     : xstrdup(rule->expr->text);
    text_blank_controls(text);
    return text;
}

// `digits`, unless null, gets the count as text.
static struct space_size count_without(const struct space *space, const bool *ignored,
                                       char **digits)
{
    struct walker *walker = walker_new_variant(space, ignored, NULL);
    struct space_size size =
        walker_count(walker, space->rule_count <= FEW_RULES ? EFFORT_SOME : EFFORT_LITTLE);
    if (digits) {
        *digits = walker_count_text(walker);
    }
    walker_free(walker);
    return size;
}

static struct rule_account account_for_rule(struct walker *walker, size_t index,
                                            const struct explanation *explanation)
{
    const struct space *space = walker->space;
    struct rule_account account = {
        .text = rule_text(&space->rules[index]),
        .bounds = rule_bounds(space, &space->rules[index]),
    };
    bool *ignored = xcalloc(space->rule_count, sizeof *ignored);
    ignored[index] = true;
    struct space_size others = count_without(space, ignored, NULL);
    struct space_size all = walker_size(walker);
    account.only_removes =
        (struct space_size){fmax(others.count - all.count, 0), others.exact && all.exact};

    memset(ignored, true, space->rule_count);
    ignored[index] = false;
    char *digits;
    struct space_size alone = count_without(space, ignored, &digits);
    account.removes =
        (struct space_size){fmax(explanation->raw_count - alone.count, 0), alone.exact};
    if (alone.exact && strcmp(digits, explanation->raw) == 0) {
        account.verdict = VERDICT_ALWAYS;
    } else if (alone.count == 0) {
        account.verdict = VERDICT_NEVER;
    }
    free(digits);
    free(ignored);
    return account;
}

struct explanation walker_explain(struct walker *walker)
{
    const struct space *space = walker->space;
    struct explanation out = {.raw_count = 1};
    struct bignum raw = bignum_of(1);
    for (size_t i = 0; i < space->knob_count; i++) {
        const struct knob *knob = &space->knobs[i];
        struct knob_account *account = ARRAY_PUSH(out.knobs, out.knob_count);
        account->kind = knob->ops->name;
        account->when = knob->when ? knob->when->text : NULL;
        if (walker_size(walker).count > 0) {
            account_for_unused(walker, i, account);
        }
        bignum_multiply(&raw, bignum_of(knob->variable.count));
        out.raw_count = fmin(out.raw_count * knob->variable.count, DBL_MAX);
    }
    out.raw = bignum_take_text(&raw);
    for (size_t i = 0; i < space->rule_count && i < MOST_RULES_EXPLAINED; i++) {
        struct rule_account account = account_for_rule(walker, i, &out);
        *ARRAY_PUSH(out.rules, out.rule_count) = account;
    }
    out.rules_left_out = space->rule_count - out.rule_count;
    return out;
}

void explanation_clear(struct explanation *explanation)
{
    for (size_t i = 0; i < explanation->knob_count; i++) {
        strings_clear(&explanation->knobs[i].unused);
    }
    for (size_t i = 0; i < explanation->rule_count; i++) {
        free(explanation->rules[i].text);
        free(explanation->rules[i].bounds);
    }
    free(explanation->knobs);
    free(explanation->rules);
    free(explanation->raw);
}

// Ignores as many of the rules from `first` to `end` as it can while the space stays empty.
static void ignore_bystanders(const struct space *space, size_t first, size_t end, bool *ignored)
{
    memset(ignored + first, true, end - first);
    if (count_without(space, ignored, NULL).count == 0) {
        return;
    }
    memset(ignored + first, false, end - first);
    if (end - first > 1) {
        ignore_bystanders(space, (first + end) / 2, end, ignored);
        ignore_bystanders(space, first, (first + end) / 2, ignored);
    }
}

static void append_rule(const struct space *space, const struct rule *rule, struct error *err)
{
    struct text name = {0};
    rule_name(space, rule, &name);
    char *text = rule_text(rule);
    char *bounds = rule_bounds(space, rule);
    error_append(err, "\n    %s: %.300s", name.data, text);
    if (bounds) {
        error_append(err, "  (%.200s)", bounds);
    }
    free(bounds);
    free(text);
    text_clear(&name);
}

bool walker_blame_emptiness(struct walker *walker, struct error *err)
{
    const struct space *space = walker->space;
    if (space->restricted || !walker_size(walker).exact) {
        return error_input(err, "found no valid configuration: there are few or none");
    }
    bool *ignored = xcalloc(space->rule_count + 1, sizeof *ignored);
    ignore_bystanders(space, 0, space->rule_count, ignored);
    size_t clashing = 0;
    for (size_t i = 0; i < space->rule_count; i++) {
        clashing += !ignored[i];
    }
    error_set(err, ERROR_INPUT, "the space is empty: no configuration is valid, since %s:",
              clashing == 1 ? "this never holds" : "these clash");
    for (size_t i = 0; i < space->rule_count; i++) {
        if (!ignored[i]) {
            append_rule(space, &space->rules[i], err);
        }
    }
    free(ignored);
    return false;
}
