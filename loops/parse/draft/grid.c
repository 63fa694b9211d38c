// The work-items of an OpenCL kernel, as loops around it.
#include "loops/parse/draft/sizes.h"
#include "loops/parse/draft/usage.h"

// -1 unless it is a call of get_global_id().
static int64_t dimension_of(const struct c_node *node)
{
    if (node->kind != CXCursor_CallExpr || node->count != 2 ||
        !c_is_named(node->cursor, "get_global_id")) {
        return -1;
    }
    struct ir_expr *argument = compose_evaluated(node->children[1]->cursor);
    int64_t dimension = argument && argument->integer < GRID_DIMENSIONS ? argument->integer : -1;
    ir_expr_free(argument);
    return dimension;
}

// From `if (i < n)`, or `if (i >= n) return`.
static bool read_guard(struct kernel_usage *usage, const struct ir_variable *item,
                       struct ir_polynomial *extent)
{
    C_EACH_UNDER(node, usage->reader.forest, usage->reader.root) {
        struct ir_polynomial slack = {0};
        bool is_bound = node->op[0] != '!' && !flow_is_loop(node->parent ? node->parent : node) &&
                        scope_slack(&usage->scope, node, &slack);
        struct ir_polynomial slope = size_extract(&slack, item);
        double direction = is_bound ? size_on(&slope, NULL) : 0;
        if ((direction == 1 || direction == -1) && size_degree(&slack)) {
            ir_polynomial_add(extent, &slack, -(int64_t)direction);
            size_add_constant(extent, direction < 0);
        }
        ir_polynomial_clear(&slope);
        ir_polynomial_clear(&slack);
        if (size_on(extent, NULL) > 0 && scope_maximize(&usage->scope, extent)) {
            return true;
        }
        ir_polynomial_clear(extent);
    }
    return false;
}

static void enter_dimension(struct kernel_usage *usage, const struct c_symbol *symbol,
                            struct ir_polynomial *extent)
{
    enum {
        USUAL_EXTENT = 256
    };
    struct loop_counter counter = {.variable = reader_variable(&usage->reader, symbol),
                                   .step = size_constant(1)};
    usage->scope.is_in_guard = true;
    counter.is_exact = read_guard(usage, counter.variable, extent);
    usage->scope.is_in_guard = false;
    if (!counter.is_exact) {
        const struct ir_variable *size = kernel_usage_spare_size(usage);
        *extent = size && !strings_contain(&usage->loop_ends, size->name)
                      ? size_variable(size)
                      : size_constant(USUAL_EXTENT);
    }
    for (size_t i = 0; i < extent->count; i++) {
        for (size_t f = 0; f < extent->terms[i].degree; f++) {
            strings_add_unique(&usage->loop_ends, extent->terms[i].factors[f]->name);
        }
    }
    counter.high = size_copy(extent);
    size_add_constant(&counter.high, -1);
    *ARRAY_PUSH(usage->scope.counters, usage->scope.count) = counter;
    usage->loop_depth = ++usage->depth;
}

void kernel_usage_enter_grid(struct kernel_usage *usage, struct c_forest *forest)
{
    const struct c_symbol *items[GRID_DIMENSIONS] = {0};
    for (size_t i = 0; i < forest->node_count; i++) {
        int64_t dimension = dimension_of(forest->nodes[i]);
        if (dimension >= 0) {
            char *name = xformat("get_global_id(%d)", (int)dimension);
            c_forest_give(forest, forest->nodes[i], name);
            items[dimension] = forest->nodes[i]->symbol;
            free(name);
        }
    }
    for (size_t d = 0; d < GRID_DIMENSIONS; d++) {
        if (items[d]) {
            enter_dimension(usage, items[d], &usage->grid[d]);
            usage->grid_rank = d + 1;
        }
    }
}
