// The graph of a recording's configurations.
#include "space/walk/graph_builder.h"

static int compare_rows(const void *left, const void *right, void *context)
{
    const uint32_t *a = left;
    const uint32_t *b = right;
    for (size_t i = 0; i < *(const size_t *)context; i++) {
        if (a[i] != b[i]) {
            return a[i] < b[i] ? -1 : 1;
        }
    }
    return 0;
}

// The rows are sorted, and equal in the levels before `depth`.
static uint32_t add_rows(struct graph_builder *builder, const uint32_t *rows, size_t count,
                         size_t depth)
{
    size_t width = builder->graph->level_count;
    if (depth == width) {
        return count ? VERTEX_END : VERTEX_DEAD;
    }
    const struct domain *domain = &builder->graph->levels[depth].domain;
    size_t base = builder->pending_count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t choice = rows[first * width + depth];
        while (end < count && rows[end * width + depth] == choice) {
            end++;
        }
        uint32_t class_id = domain_class(domain, choice);
        if (class_id != DOMAIN_NO_CLASS) {
            uint32_t next = add_rows(builder, rows + first * width, end - first, depth + 1);
            graph_add_edge(builder, base, (struct class_range){class_id, class_id + 1}, next);
        }
    }
    return graph_add_vertex(builder, base, depth);
}

struct graph *graph_of_listed(struct narrowing *narrowing, const struct space *space)
{
    for (size_t i = 0; i < narrowing->level_count; i++) {
        narrowing->levels[i].domain.class_count = narrowing->levels[i].domain.span;
    }
    size_t size = space_config_size(space);
    uint32_t *rows = xcalloc(space->listed_count * space->knob_count + 1, sizeof *rows);
    memcpy(rows, space->listed, space->listed_count * size);
    qsort_r(rows, space->listed_count, size, compare_rows, &narrowing->level_count);
    struct graph_builder builder = graph_start(narrowing);
    uint32_t root = add_rows(&builder, rows, space->listed_count, 0);
    free(rows);
    return graph_finish(&builder, root);
}
