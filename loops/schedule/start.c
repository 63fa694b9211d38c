#include "loops/schedule/start.h"

#include <math.h>

#include "loops/schedule/cost.h"
#include "loops/schedule/knobs.h"

// Nests are mostly independent, so each guess varies all of them at once.
struct guess {
    size_t form;  // The rank of the alternative, by its estimated cost,
    size_t shape; // and of the register tile.
    int jam;
    int interleave;
    int prefetch;
    int unroll;
    bool packs_rows;
    int time_tile;      // 0 for no tiles at all.
    double cache_share; // Of L2, for a tile's elements.
};

static const struct guess guesses[] = {
    {0, 0, 4, 1, 0, 2, false, 32, 0.5}, {0, 1, 1, 2, 0, 1, true, 0, 0},
    {1, 0, 4, 2, 0, 2, false, 16, 0.5}, {0, 2, 4, 1, 4096, 4, false, 16, 0.25},
    {0, 3, 2, 4, 0, 2, false, 8, 0.25}, {1, 1, 2, 4, 0, 1, true, 0, 0},
    {0, 0, 8, 1, 0, 2, true, 64, 0.1},  {2, 0, 1, 8, 0, 1, false, 32, 0.5},
};

struct guesser {
    const struct plan *plan;
    const struct target *target;
    const struct estimate *estimate;
    const struct guess *guess;
    cJSON *config;
};

static void set(const struct guesser *guesser, const struct plan_node *node, enum knob_kind kind,
                double wanted)
{
    const char *name = knob_name(guesser->plan, guesser->estimate->model, node, kind);
    if (name && !cJSON_GetObjectItemCaseSensitive(guesser->config, name)) {
        cJSON_AddNumberToObject(guesser->config, name, (double)knob_nearest(node, kind, wanted));
    }
}

static double extent_along(const struct guesser *guesser, const struct plan_node *node)
{
    double extent = 1;
    EACH_MEMBER(s, node->members) {
        int depth = linear_innermost(&node->axis[s]);
        unsigned iterators = node->is_flattened ? linear_iterators(&node->axis[s])
                             : depth < 0        ? 0
                                                : 1U << depth;
        extent = fmax(extent, estimate_points(guesser->estimate, s, iterators));
    }
    return extent;
}

static double filled(double extent, double size)
{
    return extent / (ceil(extent / size) * size);
}

// The share of the arithmetic units' time that does useful work.
static double efficiency(const struct guesser *guesser, const struct plan_node *panel, int rows,
                         int vectors)
{
    const struct plan_node *tile = node_find(panel, NODE_REGISTER_TILE, ROLE_PLAIN);
    size_t kernel = first_member(node_find(panel, NODE_KERNEL, ROLE_PLAIN)->members);
    const struct array *result = guesser->estimate->model->statements[kernel]->references[0].array;
    double lanes = (double)guesser->target->vector_bytes / result->type.bytes;
    double accumulators = rows * vectors;
    if (accumulators + vectors + 1 > (double)guesser->target->vector_registers ||
        knob_nearest(tile, KNOB_ROWS, rows) != rows) {
        return 0;
    }
    // Loads compete with the arithmetic, and each row takes an address register.
    double overhead = 0.15 * (rows + 2.0 * vectors) / accumulators + (rows > 8 ? 0.05 : 0);
    return filled(extent_along(guesser, tile), rows) *
           filled(extent_along(guesser, panel), vectors * lanes) * fmin(1, accumulators / 10) /
           (1 + overhead);
}

static void guess_register_tile(const struct guesser *guesser, const struct plan_node *panel)
{
    int best[2] = {4, 2};
    double ceiling = INFINITY;
    for (size_t rank = 0; rank <= guesser->guess->shape; rank++) {
        double highest = 0;
        for (int rows = 2; rows <= 14; rows++) {
            for (int vectors = 1; vectors <= 6; vectors++) {
                double value = efficiency(guesser, panel, rows, vectors);
                if (value > highest && value < ceiling) {
                    highest = value;
                    best[0] = rows;
                    best[1] = vectors;
                }
            }
        }
        ceiling = highest;
    }
    set(guesser, node_find(panel, NODE_REGISTER_TILE, ROLE_PLAIN), KNOB_ROWS, best[0]);
    set(guesser, panel, KNOB_VECTORS, best[1]);
}

// The bytes that a nest uses for each point of its space.
static double bytes_per_point(const struct model *model, uint64_t members)
{
    double bytes = 0;
    for (size_t a = 0; a < model->array_count; a++) {
        const struct array *array = model->arrays[a];
        bytes +=
            array->users & members && array->rank && !array->is_temporary ? array->type.bytes : 0;
    }
    return fmax(bytes, 1);
}

// Rows stay whole while enough of them fit, since short ones cost remainders.
static double space_tile(const struct guesser *guesser, const struct plan_node *node)
{
    const struct estimate *estimate = guesser->estimate;
    double points = guesser->guess->cache_share * (double)guesser->target->l2_bytes /
                    bytes_per_point(estimate->model, node->members);
    const struct plan_node *row = node_find(node, NODE_TILE, ROLE_CONTIGUOUS);
    if (!row) {
        return fmin(64, sqrt(points));
    }
    double row_length = extent_along(guesser, row);
    if (node->role == ROLE_CONTIGUOUS) {
        return row_length * 8 > points ? 512 : 0;
    }
    double rows = points / (row_length * 8 > points ? 512 : row_length);
    bool is_last = node->children[0] == row;
    return fmax(4, is_last ? fmin(rows, 32) : sqrt(rows));
}

static double tile_size(const struct guesser *guesser, const struct plan_node *node)
{
    const struct guess *guess = guesser->guess;
    double l2_bytes = (double)guesser->target->l2_bytes;
    switch (node->role) {
    case ROLE_WAVEFRONT:
        return 4.0 * guess->jam;
    case ROLE_DEPTH: { // A panel of four vectors' width should leave room in L2.
        double fitting = l2_bytes / 2 / (4.0 * (double)guesser->target->vector_bytes);
        return extent_along(guesser, node) > fitting ? fitting / 2 : 0;
    }
    case ROLE_HEIGHT:
        return 0;
    case ROLE_TIME:
        return guess->time_tile;
    case ROLE_FUSION:
        return guess->time_tile / 4.0;
    default:
        return guess->time_tile ? space_tile(guesser, node) : 0;
    }
}

static void guess_node(const struct guesser *guesser, struct plan_node *node)
{
    const struct guess *guess = guesser->guess;
    const char *form = knob_name(guesser->plan, guesser->estimate->model, node, KNOB_FORM);
    if (node->kind == NODE_CHOICE) {
        bool has_forms = form && !node_find(node, NODE_ORIGINAL, ROLE_PLAIN);
        size_t rank = has_forms && guess->form < node->child_count ? guess->form : 0;
        if (has_forms) {
            estimate_sort(guesser->estimate, node);
            cJSON_AddStringToObject(guesser->config, form, node->children[rank]->label);
        }
        guess_node(guesser, node->children[rank]);
        return;
    }
    if (node->kind == NODE_PANEL) {
        guess_register_tile(guesser, node);
    }
    set(guesser, node, KNOB_JAM, guess->jam);
    set(guesser, node, KNOB_INTERLEAVE, guess->interleave);
    set(guesser, node, KNOB_PREFETCH, guess->prefetch);
    set(guesser, node, KNOB_UNROLL, guess->unroll);
    set(guesser, node, KNOB_PACK_ROWS, guess->packs_rows);
    set(guesser, node, KNOB_TILE, node->kind == NODE_TILE ? tile_size(guesser, node) : 0);
    set(guesser, node, KNOB_PARALLEL, guess->jam > 1);
    for (size_t i = 0; i < node->child_count; i++) {
        guess_node(guesser, node->children[i]);
    }
}

void start_write(const struct plan *plan, const struct json *sizes, const struct target *target,
                 struct text *out)
{
    const struct estimate **estimates = xcalloc(plan->region_count + 1, sizeof *estimates);
    for (size_t r = 0; r < plan->region_count; r++) {
        estimates[r] = estimate_new(plan->regions[r].model, sizes, target->vector_bytes);
    }
    struct strings configs = {0};
    for (size_t g = 0; plan->region_count && g < COUNT_OF(guesses); g++) {
        struct guesser guesser = {plan, target, NULL, &guesses[g], cJSON_CreateObject()};
        cJSON_AddStringToObject(guesser.config, KNOB_SCHEDULE, "derived");
        cJSON_AddNumberToObject(guesser.config, KNOB_VECTOR_BYTES, (double)target->vector_bytes);
        for (size_t r = 0; r < plan->region_count; r++) {
            guesser.estimate = estimates[r];
            guess_node(&guesser, plan->regions[r].root);
        }
        struct text text = {0};
        json_write(&text, guesser.config);
        strings_add_unique(&configs, text.data);
    }
    text_format(out, "[%s]", strings_join(&configs, ","));
}
