#include "loops/model/regions.h"

struct finder {
    isl_ctx *isl;
    const struct ir_function *function;
    struct regions regions;
    bool *is_live; // By a variable's index: kept code, or the caller, may read it.
};

static void search_block(struct finder *finder, const struct ir_block *block, bool is_in_loop);

static bool has_loop(const struct ir_statement *item)
{
    bool found = item->form == IR_FOR;
    for (size_t i = 0; !found && i < item->body.count; i++) {
        found = has_loop(item->body.items[i]);
    }
    for (size_t i = 0; !found && i < item->otherwise.count; i++) {
        found = has_loop(item->otherwise.items[i]);
    }
    return found;
}

static void mark_reads(const struct ir_expr *expr, bool *is_live)
{
    if (expr && expr->op == IR_ACCESS) {
        is_live[expr->variable->index] = true;
    }
    for (size_t i = 0; expr && i < expr->operand_count; i++) {
        mark_reads(expr->operands[i], is_live);
    }
}

static void note(struct finder *finder, struct obstacle obstacle)
{
    struct regions *regions = &finder->regions;
    for (size_t i = 0; i < regions->obstacle_count; i++) {
        if (regions->obstacles[i].line == obstacle.line) {
            return;
        }
    }
    *ARRAY_PUSH(regions->obstacles, regions->obstacle_count) = obstacle;
}

static void keep(struct finder *finder, const struct ir_statement *item, bool is_in_loop)
{
    mark_reads(item->value, finder->is_live);
    mark_reads(item->condition, finder->is_live);
    for (size_t i = 0; item->target && i < item->target->operand_count; i++) {
        mark_reads(item->target->operands[i], finder->is_live);
    }
    for (size_t i = 0; item->form == IR_DECLARE && i < item->variable->rank; i++) {
        mark_reads(item->variable->extents[i], finder->is_live);
    }
    for (size_t i = 0; i < item->mention_count; i++) {
        finder->is_live[item->mentions[i]] = true;
    }
    if (item->form == IR_OPAQUE && (is_in_loop || item->body.count)) {
        note(finder, (struct obstacle){item->line, item->reason});
    }
    search_block(finder, &item->body, is_in_loop || item->form == IR_FOR);
    search_block(finder, &item->otherwise, is_in_loop);
}

static bool is_boundary(const struct ir_statement *item)
{
    return item->begin < item->end && has_loop(item);
}

static struct model *try_items(struct finder *finder, struct ir_statement *const *items,
                               size_t count)
{
    struct obstacle obstacle = {0};
    struct model *model = model_extract(finder->isl, finder->function, items, count, &obstacle);
    if (!model && count == 1) {
        note(finder, obstacle);
    }
    return model;
}

// Takes the longest region that starts with `items[0]`, and gives the number of its items. One
// has no declaration at its top level, since later code may need that.
static size_t take_region(struct finder *finder, struct ir_statement *const *items, size_t count)
{
    struct model *model = is_boundary(items[0]) ? try_items(finder, items, 1) : NULL;
    if (!model || !model->statement_count) {
        return 0;
    }
    size_t longest = 1;
    while (longest < count && items[longest]->form != IR_DECLARE &&
           items[longest]->form != IR_OPAQUE) {
        longest++;
    }
    for (; longest > 1; longest--) {
        struct model *longer =
            is_boundary(items[longest - 1]) ? try_items(finder, items, longest) : NULL;
        if (longer) {
            model = longer;
            break;
        }
    }
    *ARRAY_PUSH(finder->regions.items, finder->regions.count) =
        (struct region){.model = model, .line = items[0]->line};
    return longest;
}

static void search_block(struct finder *finder, const struct ir_block *block, bool is_in_loop)
{
    for (size_t i = 0; i < block->count;) {
        size_t taken = take_region(finder, &block->items[i], block->count - i);
        if (!taken) {
            keep(finder, block->items[i], is_in_loop);
        }
        i += taken ? taken : 1;
    }
}

// Marks the variables whose earlier values the region may read.
static void mark_exposed(const struct model *model, const struct webs *webs, bool *is_live)
{
    for (size_t a = 0; a < model->array_count; a++) {
        bool has_web = false;
        bool is_exposed = false;
        for (size_t w = 0; w < webs->count; w++) {
            has_web |= webs->items[w].array == a;
            is_exposed |= webs->items[w].array == a && webs->items[w].is_exposed;
        }
        is_live[model->arrays[a]->variable->index] |= !has_web || is_exposed;
    }
}

struct regions regions_find(isl_ctx *isl, const struct ir_function *function)
{
    struct finder finder = {
        isl, function, {0}, xcalloc(function->variable_count + 1, sizeof(bool))};
    for (size_t i = 0; i < function->variable_count; i++) {
        const struct ir_variable *variable = function->variables[i];
        finder.is_live[i] = variable->is_pointer || variable->storage == IR_GLOBAL;
    }
    search_block(&finder, &function->body, false);
    struct region *regions = finder.regions.items;
    for (size_t i = 0; i < finder.regions.count; i++) {
        regions[i].temporaries = webs_find(regions[i].model);
        mark_exposed(regions[i].model, &regions[i].temporaries, finder.is_live);
        for (size_t v = 0; v < function->variable_count; v++) {
            finder.is_live[v] |= model_has_parameter(regions[i].model, function->variables[v]);
        }
    }
    for (size_t i = 0; i < finder.regions.count; i++) {
        struct region *region = &regions[i];
        region->temporaries = webs_choose(region->model, &region->temporaries, finder.is_live);
        webs_apply(region->model, &region->temporaries);
    }
    return finder.regions;
}

// The run of statements in `block`, or in one nested in it, that spans exactly these bytes.
static struct ir_block find_span(const struct ir_block *block, size_t begin, size_t end)
{
    struct ir_block span = {0};
    for (size_t i = 0; !span.count && i < block->count; i++) {
        const struct ir_statement *item = block->items[i];
        for (size_t last = i; item->begin == begin && is_boundary(item) && last < block->count;
             last++) {
            if (block->items[last]->end == end) {
                return (struct ir_block){&block->items[i], last + 1 - i};
            }
        }
        span = find_span(&item->body, begin, end);
        span = span.count ? span : find_span(&item->otherwise, begin, end);
    }
    return span;
}

struct model *region_at(isl_ctx *isl, const struct ir_function *function, size_t begin, size_t end)
{
    struct ir_block span = find_span(&function->body, begin, end);
    return span.count ? model_extract(isl, function, span.items, span.count, &(struct obstacle){0})
                      : NULL;
}

static bool block_mentions(const struct ir_block *block, size_t index)
{
    bool found = false;
    for (size_t i = 0; !found && i < block->count; i++) {
        const struct ir_statement *item = block->items[i];
        for (size_t m = 0; m < item->mention_count; m++) {
            found = found || item->mentions[m] == index;
        }
        found =
            found || block_mentions(&item->body, index) || block_mentions(&item->otherwise, index);
    }
    return found;
}

bool function_may_change(const struct ir_function *function, const struct ir_variable *variable)
{
    return block_mentions(&function->body, variable->index);
}
