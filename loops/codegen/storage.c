#include "loops/codegen/storage.h"

#include "loops/codegen/bounds.h"

struct element *element_of(const struct code_scope *scope, size_t statement,
                           const struct reference *reference)
{
    struct element *element = xcalloc(1, sizeof *element);
    element->array = reference->array;
    for (size_t d = 0; d < reference->array->rank; d++) {
        element->indices[d] = scope_resolve(scope, statement, reference->indices[d]);
    }
    return element;
}

bool elements_equal(const struct element *a, const struct element *b)
{
    return a->array == b->array &&
           memcmp(a->indices, b->indices, a->array->rank * sizeof *a->indices) == 0;
}

bool element_uses(const struct element *element, size_t symbol)
{
    bool uses = false;
    for (size_t d = 0; symbol && d < element->array->rank; d++) {
        uses = uses || element->indices[d].of[symbol];
    }
    return uses;
}

bool element_is_determined(const struct element *element)
{
    unsigned iterators = 0;
    for (size_t d = 0; d < element->array->rank; d++) {
        iterators |= linear_iterators(&element->indices[d]);
    }
    return !iterators;
}

const struct storage *storage_find(const struct code_scope *scope, const struct array *array)
{
    const struct storage *storage = scope->storages;
    while (storage && storage->array != array) {
        storage = storage->next;
    }
    return storage;
}

void storage_add(struct code_scope *scope, struct storage storage)
{
    storage.next = scope->storages;
    scope->storages = xmemdup(&storage, sizeof storage);
}

static const struct storage *storage_of(const struct code_scope *scope, const struct array *array,
                                        struct storage *users)
{
    const struct storage *found = storage_find(scope, array);
    if (found && found->name) {
        return found;
    }
    scope->generator->has_failed |= array->is_temporary;
    *users = (struct storage){.name = array->name, .count = array->dimensions ? array->rank : 0};
    for (size_t d = 0; d < users->count; d++) {
        users->placements[d] = (struct index_placement){.index = linear_symbol(d),
                                                        .subscript = array->dimensions[d].subscript,
                                                        .stride = array->dimensions[d].stride};
    }
    return users;
}

static struct linear placed_index(const struct index_placement *placement,
                                  const struct element *element)
{
    struct linear index = placement->index;
    memset(index.of, 0, MAX_DEPTH * sizeof *index.of);
    for (size_t d = 0; d < element->array->rank; d++) {
        index = linear_add(index, placement->index.of[d], element->indices[d]);
    }
    return index;
}

static const char *placement_text(const struct code_scope *scope,
                                  const struct index_placement *placement,
                                  const struct element *element, struct point point)
{
    struct linear index = placed_index(placement, element);
    const char *text = scope_text(scope, index, point);
    if (placement->offset && strcmp(placement->offset, "0") != 0) {
        text = xformat("%s - (%s)", text, placement->offset);
    }
    if (!placement->stride) {
        return text;
    }
    bool is_long = false; // The generator's variables are.
    for (size_t i = scope->generator->top->symbol_count; i < MAX_SYMBOLS; i++) {
        is_long = is_long || index.of[i];
    }
    return xformat(strpbrk(text, " -") ? "%s(%s) * %s" : "%s%s * %s", is_long ? "" : "(long)", text,
                   placement->stride);
}

char *element_text(const struct code_scope *scope, const struct element *element,
                   struct point point)
{
    struct storage users;
    const struct storage *storage = storage_of(scope, element->array, &users);
    struct text text = {0};
    text_add(&text, storage->name);
    for (size_t i = 0; i < storage->count; i++) {
        const struct index_placement *placement = &storage->placements[i];
        bool continues = i && placement[-1].subscript == placement->subscript;
        bool ends = i + 1 == storage->count || placement[1].subscript != placement->subscript;
        text_format(&text, "%s%s%s", continues ? " + " : "[",
                    placement_text(scope, placement, element, point), ends ? "]" : "");
    }
    return text_take(&text);
}

int element_lane_step(const struct code_scope *scope, const struct element *element)
{
    struct storage users;
    const struct storage *storage = storage_of(scope, element->array, &users);
    int64_t step = 0;
    for (size_t i = 0; i < storage->count; i++) {
        if (step) {
            return 0;
        }
        step = placed_index(&storage->placements[i], element).of[scope->lockstep.lane_symbol];
    }
    return llabs(step) == 1 || step == 2 ? (int)step : 0;
}

struct range storage_index_range(const struct code_scope *scope, const struct array *array,
                                 size_t dimension)
{
    const struct code_scope *top = scope->generator->top;
    isl_set *values = isl_set_empty(isl_set_get_space(top->context));
    EACH_MEMBER(s, array->users) {
        const struct statement *statement = top->statements[s];
        for (size_t r = 0; r < statement->reference_count; r++) {
            const struct reference *reference = &statement->references[r];
            if (reference->array == array) {
                values = set_or(
                    values, set_image(statement->domain, reference->indices[dimension], ROW_FIRST));
            }
        }
    }
    return range_of(top, values, ROW_FIRST);
}

void storage_declare_tile(struct code_scope *scope, const struct array *array, size_t statement)
{
    const struct plan_node *tile = node_find(scope->panel, NODE_REGISTER_TILE, ROLE_PLAIN);
    struct code *code = &scope->generator->code;
    const char *name = code_name(code, "%s_tile", array->name);
    code_line(code, "%s %s[%d][%d] __attribute__((aligned(64)));", ir_type_name(array->type), name,
              scope->tile.rows, scope->tile.vectors * scope->tile.lanes);
    storage_add(scope,
                (struct storage){
                    .array = array,
                    .name = name,
                    .placements = {{linear_add(tile->axis[statement], -1, linear_symbol(ROW_FIRST)),
                                    0, NULL, NULL},
                                   {linear_add(scope->panel->axis[statement], -1,
                                               linear_symbol(LANE_FIRST)),
                                    1, NULL, NULL}},
                    .count = 2,
                });
}

static const struct heap_buffer *reserve(struct generator *generator, struct heap_buffer buffer)
{
    for (size_t i = 0; i < generator->buffer_count; i++) {
        const struct heap_buffer *other = &generator->buffers[i];
        if (other->owner == buffer.owner && other->is_per_thread == buffer.is_per_thread &&
            strcmp(other->bytes, buffer.bytes) == 0) {
            return other;
        }
    }
    buffer.name = xformat("%s_%zu", generator->memory, generator->buffer_count);
    *ARRAY_PUSH(generator->buffers, generator->buffer_count) = buffer;
    return &generator->buffers[generator->buffer_count - 1];
}

void storage_allocate(struct code_scope *scope, struct storage *storage, const char *const *extents,
                      const void *owner, bool is_cleared)
{
    const char *stride = NULL;
    for (size_t i = storage->count; i-- > 0;) {
        storage->placements[i].stride = stride;
        const char *extent = strchr(extents[i], ' ') ? xformat("(%s)", extents[i]) : extents[i];
        stride = stride ? xformat("%s * %s", extent, stride) : extent;
    }
    struct text bytes = {0};
    text_format(&bytes, "%uL", storage->array->type.bytes);
    for (size_t i = 0; i < storage->count; i++) {
        bool is_number = strspn(extents[i], "0123456789") == strlen(extents[i]);
        text_format(&bytes, is_number ? " * %s" : " * TUNE_MAX(%s, 0)", extents[i]);
    }
    struct generator *generator = scope->generator;
    const struct heap_buffer *buffer = reserve(
        generator, (struct heap_buffer){owner, NULL, bytes.data, is_cleared, scope->is_parallel});
    const char *type = ir_type_name(storage->array->type);
    code_line(&generator->code, "%s *restrict %s = (%s *)(%s + %s_at%s);", type, storage->name,
              type, generator->memory, buffer->name,
              scope->is_parallel ? xformat(" + TUNE_THREAD() * %s_bytes", buffer->name) : "");
    storage_add(scope, *storage);
}
