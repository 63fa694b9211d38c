#include "loops/schedule/cost.h"

#include <isl/ilp.h>
#include <isl/val.h>
#include <math.h>

enum {
    USUAL_SIZE = 500,
    SHORT_LOOP = 7,
};

// The loops around a statement: the depths of their iterators, or -1.
struct surroundings {
    int lanes;
    int rows;
    int innermost;     // Of those that are not short.
    unsigned unrolled; // The short ones inside it.
    bool is_serial;    // The innermost carries a dependence.
};

static isl_set *with_sizes(const struct model *model, const struct json *sizes)
{
    isl_set *values = set_everything(model->context);
    for (size_t p = 0; p < model->parameter_count; p++) {
        const struct ir_variable *variable = model->parameters[p].variable;
        const cJSON *given = variable ? json_member(sizes, variable->name).item : NULL;
        double size =
            cJSON_IsNumber(given) ? fmin(cJSON_GetNumberValue(given), INT32_MAX) : USUAL_SIZE;
        values = set_fix(values, MAX_DEPTH + p, (int64_t)size);
    }
    return values;
}

struct estimate *estimate_new(const struct model *model, const struct json *sizes,
                              size_t vector_bytes)
{
    struct estimate *estimate = xcalloc(1, sizeof *estimate);
    estimate->model = model;
    estimate->vector_bytes = vector_bytes;
    isl_set *values = with_sizes(model, sizes);
    for (size_t s = 0; s < model->statement_count; s++) {
        isl_set *domain = set_and(model->statements[s]->domain, values);
        for (int d = 0; d < (int)model->statements[s]->depth; d++) {
            isl_val *span = isl_val_sub(isl_set_dim_max_val(isl_set_copy(domain), d),
                                        isl_set_dim_min_val(isl_set_copy(domain), d));
            estimate->extents[s][d] =
                isl_val_is_int(span) == isl_bool_true ? isl_val_get_d(span) + 1 : USUAL_SIZE;
        }
    }
    return estimate;
}

double estimate_points(const struct estimate *estimate, size_t statement, unsigned iterators)
{
    double points = 1;
    for (size_t d = 0; d < estimate->model->statements[statement]->depth; d++) {
        points *= iterators >> d & 1 ? estimate->extents[statement][d] : 1;
    }
    return points;
}

double estimate_instances(const struct estimate *estimate, uint64_t members)
{
    double sum = 0;
    EACH_MEMBER(s, members) {
        sum += estimate_points(estimate, s, ~0U);
    }
    return sum;
}

bool reference_is_contiguous(const struct reference *reference, size_t depth)
{
    size_t rank = reference->array->rank;
    bool is_contiguous = rank && llabs(reference->indices[rank - 1].of[depth]) == 1;
    for (size_t d = 0; d + 1 < rank; d++) {
        is_contiguous = is_contiguous && !reference->indices[d].of[depth];
    }
    return is_contiguous;
}

static bool uses(const struct reference *reference, int depth)
{
    return depth >= 0 && reference_iterators(reference) >> depth & 1;
}

// The elements that a vector holds, counting only those that the loops' extents fill.
static double useful_lanes(const struct estimate *estimate, size_t s, unsigned iterators)
{
    const struct array *target = estimate->model->statements[s]->references[0].array;
    double lanes = (double)estimate->vector_bytes / target->type.bytes;
    double extent = estimate_points(estimate, s, iterators);
    return extent / ceil(extent / lanes);
}

static bool is_every_other(const struct reference *reference, size_t depth)
{
    return reference->indices[reference->array->rank - 1].of[depth] == 2;
}

static double access_cost(const struct reference *reference, const struct surroundings *around,
                          double lanes)
{
    if (reference->array->is_temporary) {
        return 0.3 / lanes;
    }
    bool is_gathered = lanes > 1 && uses(reference, around->lanes) &&
                       !reference_is_contiguous(reference, around->lanes);
    double cost = is_gathered ? (is_every_other(reference, around->lanes) ? 4 / lanes : 1)
                  : uses(reference, around->lanes) ? 1 / lanes
                                                   : 0.4 / lanes;
    if (!uses(reference, around->innermost)) {
        return cost / 10;
    }
    if (!reference_is_contiguous(reference, around->innermost) &&
        !is_every_other(reference, around->innermost)) {
        cost *= lanes > 1 && !is_gathered ? 3 : 6; // Each step is to another cache line.
    }
    return around->rows >= 0 && !uses(reference, around->rows) ? cost / 3 : cost;
}

static double statement_cost(const struct estimate *estimate, size_t s,
                             const struct surroundings *around)
{
    const struct statement *statement = estimate->model->statements[s];
    double lanes = 1;
    if (around->lanes >= 0) {
        double width = (double)estimate->vector_bytes / statement->references[0].array->type.bytes;
        lanes = estimate->extents[s][around->lanes] < width ? 1 : width;
    }

    double cost = 0.5 / lanes;
    if (around->is_serial && lanes == 1) {
        cost += around->rows >= 0 ? 2 : 5;
    }
    for (size_t r = 0; r < statement->reference_count; r++) {
        const struct reference *reference = &statement->references[r];
        cost += access_cost(reference, around, lanes) /
                estimate_points(estimate, s, around->unrolled & ~reference_iterators(reference));
    }
    return cost * estimate_points(estimate, s, ~0U);
}

// The arithmetic, the packing, and the stores of the result.
static double kernel_cost(const struct estimate *estimate, size_t s, const struct linear *axis)
{
    int lane = linear_innermost(axis);
    const struct statement *statement = estimate->model->statements[s];
    double lanes = useful_lanes(estimate, s, linear_iterators(axis));
    double cost = estimate_points(estimate, s, ~0U) * 0.5 / lanes;
    for (size_t r = 0; r < statement->reference_count; r++) {
        const struct reference *reference = &statement->references[r];
        if (uses(reference, lane) && (r == 0 || !reference->is_accumulator)) {
            bool is_cheap =
                reference_is_contiguous(reference, lane) || reference->array->is_temporary;
            cost += estimate_points(estimate, s, reference_iterators(reference)) *
                    (is_cheap ? 3 / lanes : 1.5);
        }
    }
    return cost;
}

static double cost_of(const struct estimate *estimate, const struct plan_node *node, size_t s,
                      struct surroundings around)
{
    int depth = node->axis ? linear_innermost(&node->axis[s]) : -1;
    if (node->kind == NODE_STATEMENT) {
        return statement_cost(estimate, s, &around);
    }
    if (node->kind == NODE_PANEL) {
        const struct statement *statement = estimate->model->statements[s];
        bool is_kernel = statement->reduction && depth >= 0 && statement->depth > 2;
        return is_kernel ? kernel_cost(estimate, s, &node->axis[s]) : 0;
    }
    if (node->kind == NODE_LOOP && depth >= 0 && node->role != ROLE_VECTOR &&
        estimate->extents[s][depth] <= SHORT_LOOP) {
        around.unrolled |= 1U << depth;
    } else if (node->kind == NODE_LOOP) {
        around.unrolled = 0;
        around.innermost = depth;
        around.is_serial = !node->is_parallel;
        around.lanes = node->role == ROLE_VECTOR ? depth : around.lanes;
        around.rows = node->role == ROLE_JAM ? depth : around.rows;
    }
    for (size_t i = 0; i < node->child_count; i++) {
        if (node->children[i]->members & member(s)) {
            return cost_of(estimate, node->children[i], s, around);
        }
    }
    return 0;
}

double estimate_cost(const struct estimate *estimate, const struct plan_node *node)
{
    double sum = 0;
    EACH_MEMBER(s, node->members) {
        sum += cost_of(estimate, node, s, (struct surroundings){-1, -1, -1, 0, false});
    }
    return sum;
}

void estimate_sort(const struct estimate *estimate, struct plan_node *choice)
{
    struct plan_node **children = choice->children;
    for (size_t i = 1; i < choice->child_count; i++) {
        struct plan_node *moved = children[i];
        double cost = estimate_cost(estimate, moved);
        size_t at = i;
        for (; at > 0 && estimate_cost(estimate, children[at - 1]) > cost; at--) {
            children[at] = children[at - 1];
        }
        children[at] = moved;
    }
}
