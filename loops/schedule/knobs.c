#include "loops/schedule/knobs.h"

#include <math.h>

enum {
    MAX_VALUES = 14,
    MAX_ACCUMULATORS = 30,
    MAX_LOCKSTEP = 16,
};

struct knob_class {
    const char *suffix;
    const char *meaning;
    int values[MAX_VALUES]; // Up to -1.
};

static const struct knob_class classes[KNOB_KINDS] = {
    [KNOB_FORM] = {"form", "the structure of the nest", {-1}},
    [KNOB_JAM] = {"jam", "iterations that run together, of", {1, 2, 3, 4, 6, 8, -1}},
    [KNOB_INTERLEAVE] = {"interleave", "vectors in each step of", {1, 2, 3, 4, 6, 7, 8, -1}},
    [KNOB_PREFETCH] = {"prefetch", "bytes to prefetch ahead, or 0, along", {0, 1024, 4096, -1}},
    [KNOB_ROWS] = {"rows", "a register tile's rows, along", {2, 3, 4, 5, 6, 7, 8, 10, 12, 14, -1}},
    [KNOB_VECTORS] = {"vectors", "its vectors, along", {1, 2, 3, 4, 5, 6, -1}},
    [KNOB_UNROLL] = {"unroll", "steps of its reduction in one iteration", {1, 2, 4, -1}},
    [KNOB_PACK_ROWS] = {"pack_rows", "whether its other operand is packed too", {0, 1, -1}},
    [KNOB_TILE] = {"tile",
                   "the tile's size, or 0 for none, along",
                   {0, 4, 8, 16, 32, 64, 128, 256, 512, 1024, -1}},
    [KNOB_PARALLEL] = {"parallel", "whether threads share", {1, 0, -1}},
};

static const int wavefront_sizes[] = {4, 6, 8, 12, 16, 24, 32, -1};
static const int contraction_sizes[] = {0, 48, 96, 192, 256, 384, 512, 1024, 2048, -1};

static const int *values_of(const struct plan_node *node, enum knob_kind kind)
{
    if (kind == KNOB_TILE && (node->role == ROLE_DEPTH || node->role == ROLE_HEIGHT)) {
        return contraction_sizes;
    }
    return kind == KNOB_TILE && node->role == ROLE_WAVEFRONT ? wavefront_sizes
                                                             : classes[kind].values;
}

static bool has_knob(const struct plan *plan, const struct plan_node *node, enum knob_kind kind)
{
    switch (kind) {
    case KNOB_FORM:
        return node->kind == NODE_CHOICE && node->child_count > 1;
    case KNOB_JAM:
        return node->role == ROLE_JAM;
    case KNOB_INTERLEAVE:
    case KNOB_PREFETCH:
        return node->role == ROLE_VECTOR;
    case KNOB_ROWS:
        return node->kind == NODE_REGISTER_TILE;
    case KNOB_VECTORS:
        return node->kind == NODE_PANEL;
    case KNOB_UNROLL:
        return node->kind == NODE_KERNEL;
    case KNOB_PACK_ROWS:
        return node->kind == NODE_KERNEL && node->may_pack_rows;
    case KNOB_TILE:
        return node->kind == NODE_TILE;
    default:
        return plan->threads && node->is_parallel;
    }
}

char *knob_name(const struct plan *plan, const struct model *model, const struct plan_node *node,
                enum knob_kind kind)
{
    if (!node->nest || !*node->nest || !has_knob(plan, node, kind)) {
        return NULL;
    }
    if (kind != KNOB_TILE) {
        return xformat("%s_%s", node->nest, classes[kind].suffix);
    }
    const char *suffix = node->role == ROLE_FUSION ? "fuse" : classes[kind].suffix;
    char *name = xformat("%s_%s_%s", node->nest, suffix, axis_name(model, node));
    for (char *letter = name; *letter; letter++) {
        *letter = *letter & 0x80 || *letter == '$' ? 'x' : *letter; // Knobs' names are ASCII.
    }
    return name;
}

// What a nest without knobs gets.
static int64_t plain_value(const struct plan_node *node, enum knob_kind kind)
{
    return kind == KNOB_TILE && node->size ? node->size
           : kind == KNOB_ROWS             ? 4
           : kind == KNOB_VECTORS          ? 2
           : kind == KNOB_PARALLEL         ? 0
           : kind == KNOB_FORM             ? 0
                                           : values_of(node, kind)[0];
}

int64_t knob_nearest(const struct plan_node *node, enum knob_kind kind, double wanted)
{
    const int *values = values_of(node, kind);
    int best = values[0];
    for (; *values >= 0; values++) {
        best = fabs(*values - wanted) < fabs(best - wanted) ? *values : best;
    }
    return best;
}

int64_t config_value(const struct config *config, const struct model *model,
                     const struct plan_node *node, enum knob_kind kind)
{
    const char *name = knob_name(config->plan, model, node, kind);
    if (!name) {
        return plain_value(node, kind);
    }
    const cJSON *given = cJSON_GetObjectItemCaseSensitive(config->values, name);
    if (kind != KNOB_FORM) {
        return cJSON_IsNumber(given) ? knob_nearest(node, kind, given->valuedouble)
                                     : values_of(node, kind)[0];
    }
    for (size_t i = 0; cJSON_IsString(given) && i < node->child_count; i++) {
        if (strcmp(node->children[i]->label, given->valuestring) == 0) {
            return (int64_t)i;
        }
    }
    return 0;
}

// Alternatives share the knobs that have one name.
struct listed {
    char *name;
    const struct plan_node *node;
    enum knob_kind kind;
    struct strings conditions; // It is active under any of them.
    struct strings loops;
};

struct list {
    const struct plan *plan;
    struct listed *items;
    size_t count;
};

static struct listed *find_listed(const struct list *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].name, name) == 0) {
            return &list->items[i];
        }
    }
    return NULL;
}

static void collect(struct list *list, const struct model *model, const struct plan_node *node,
                    const char *condition)
{
    for (enum knob_kind kind = 0; kind < KNOB_KINDS; kind++) {
        char *name = knob_name(list->plan, model, node, kind);
        if (!name) {
            continue;
        }
        struct listed *listed = find_listed(list, name);
        if (!listed) {
            listed = ARRAY_PUSH(list->items, list->count);
            *listed = (struct listed){.name = name, .node = node, .kind = kind};
        }
        strings_add_unique(&listed->conditions, condition);
        if (node->axis) {
            strings_add_unique(&listed->loops, axis_name(model, node));
        }
    }
    const char *form = knob_name(list->plan, model, node, KNOB_FORM);
    size_t count = node->kind == NODE_CHOICE && !form ? 1 : node->child_count;
    for (size_t i = 0; i < count; i++) {
        const struct plan_node *child = node->children[i];
        collect(list, model, child,
                form ? xformat("%s%s%s == '%s'", condition, *condition ? " and " : "", form,
                               child->label)
                     : condition);
    }
}

static void write_knob(const struct listed *knob, struct text *out, struct text *description)
{
    static const char derived[] = KNOB_SCHEDULE " == 'derived'";
    json_open(out, knob->name, '{');
    json_open(out, "values", '[');
    for (size_t i = 0; knob->kind == KNOB_FORM && i < knob->node->child_count; i++) {
        json_put_text(out, NULL, knob->node->children[i]->label);
    }
    for (const int *value = values_of(knob->node, knob->kind); *value >= 0; value++) {
        json_put_integer(out, NULL, *value);
    }
    json_close(out, ']');
    json_put_text(out, "when",
                  strings_contain(&knob->conditions, "")
                      ? derived
                      : xformat("%s and (%s)", derived, strings_join(&knob->conditions, " or ")));
    json_close(out, '}');
    text_format(description, "%s: line %lu, %s%s%s\n", knob->name,
                strtoul(knob->name + 1, NULL, 10), classes[knob->kind].meaning,
                knob->loops.count ? " " : "", strings_join(&knob->loops, " or "));
}

static void write_product_limit(const struct list *list, const struct listed *knob,
                                enum knob_kind other, int limit, struct text *out)
{
    const char *name = xformat("%s_%s", knob->node->nest, classes[other].suffix);
    if (find_listed(list, name)) {
        json_put_owned(out, NULL, xformat("%s * %s <= %d", knob->name, name, limit));
    }
}

void knobs_write(const struct plan *plan, struct text *out)
{
    struct list list = {.plan = plan};
    struct text description = {0};
    text_add(&description, "");
    json_open(out, "knobs", '{');
    if (plan->region_count) {
        json_put_raw(out, KNOB_SCHEDULE, "[\"original\",\"derived\"]");
        json_put_raw(out, KNOB_VECTOR_BYTES,
                     "{\"values\":[16,32,64],\"when\":\"" KNOB_SCHEDULE " == 'derived'\"}");
        text_add(&description,
                 KNOB_SCHEDULE ": the loops as they stand, or as the other knobs say\n");
        text_add(&description, KNOB_VECTOR_BYTES ": the width of a vector\n");
    }
    for (size_t i = 0; i < plan->region_count; i++) {
        collect(&list, plan->regions[i].model, plan->regions[i].root, "");
    }
    for (size_t i = 0; i < list.count; i++) {
        write_knob(&list.items[i], out, &description);
    }
    json_close(out, '}');
    json_open(out, "constraints", '[');
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i].kind == KNOB_ROWS) {
            write_product_limit(&list, &list.items[i], KNOB_VECTORS, MAX_ACCUMULATORS, out);
        } else if (list.items[i].kind == KNOB_JAM) {
            write_product_limit(&list, &list.items[i], KNOB_INTERLEAVE, MAX_LOCKSTEP, out);
        }
    }
    json_close(out, ']');
    json_put_text(out, "description", description.data);
}
