#include "loops/codegen/registers.h"

#include "loops/codegen/vectors.h"

// More elements than this are gathered or scattered by a loop, which compiles sooner.
enum {
    MAX_UNROLLED_COPIES = 32
};

const struct promoted *promoted_find(const struct code_scope *scope, const struct element *element)
{
    const struct promoted *promoted = scope->promoted;
    while (promoted && !elements_equal(promoted->element, element)) {
        promoted = promoted->next;
    }
    return promoted;
}

const char *promoted_variable(const struct promoted *promoted, struct point point)
{
    const char *name = promoted->name;
    name = promoted->rows > 1 ? xformat("%s_%d", name, point.row) : name;
    return promoted->vectors > 1 ? xformat("%s_%d", name, point.vector) : name;
}

bool element_is_vector(const struct code_scope *scope, const struct element *element)
{
    const struct promoted *promoted = promoted_find(scope, element);
    return promoted ? promoted->vectors : element_uses(element, scope->lockstep.lane_symbol);
}

const char *element_scalar(const struct code_scope *scope, const struct element *element,
                           struct point point)
{
    const struct promoted *promoted = promoted_find(scope, element);
    if (!promoted) {
        return element_text(scope, element, point);
    }
    const char *name = promoted_variable(promoted, point);
    return promoted->vectors ? xformat("%s[%d]", name, point.lane) : name;
}

// The vector in memory, as something that can be assigned to.
static const char *vector_place(const struct code_scope *scope, const struct element *element,
                                struct point point, int step, const char *qualifier)
{
    point.lane = step < 0 ? scope->lockstep.lanes - 1 : 0;
    return xformat("*(%s%s *)&%s", qualifier, vector_type_in(scope, element->array->type),
                   element_text(scope, element, point));
}

// From two vectors, of which the second ends with the last lane's element.
static const char *every_other(const struct code_scope *scope, const struct element *element,
                               struct point point)
{
    struct ir_type type = element->array->type;
    const char *vector = vector_type_in(scope, type);
    int count = scope->lockstep.lanes;
    const char *low =
        vector_variable(scope, type, vector_place(scope, element, point, 1, "const "));
    point.lane = count - 1;
    const char *high = vector_variable(
        scope, type,
        xformat("*(const %s *)(&%s - %d)", vector, element_text(scope, element, point), count - 1));
    struct strings lanes = {0};
    for (int at = 0; at < 2 * count; at += 2) {
        strings_format(&lanes, "%s[%d]", at < count ? low : high, at < count ? at : at + 1 - count);
    }
    return vector_of(scope, type, &lanes);
}

static const char *vector_in_memory(const struct code_scope *scope, const struct element *element,
                                    struct point point)
{
    int step = element_lane_step(scope, element);
    if (step == 2) {
        return every_other(scope, element, point);
    }
    if (step) {
        const char *place = xformat("(%s)", vector_place(scope, element, point, step, "const "));
        return step > 0 ? place : vector_reversed(scope, element->array->type, place);
    }
    struct strings lanes = {0};
    for (point.lane = 0; point.lane < scope->lockstep.lanes; point.lane++) {
        strings_add_owned(&lanes, element_text(scope, element, point));
    }
    return vector_of(scope, element->array->type, &lanes);
}

static bool may_share(const struct code_scope *scope, const struct element *element)
{
    bool may = scope->sharing && element_lane_step(scope, element);
    EACH_MEMBER(s, scope->sharing) {
        may = may && scope->statements[s]->references[0].array != element->array;
    }
    return may;
}

// Rows that read one vector, as a stencil's do, load it once.
static const char *shared_load(const struct code_scope *scope, const struct element *element,
                               struct point point)
{
    struct generator *generator = scope->generator;
    struct code *code = &generator->code;
    const char *place = element_text(scope, element, point);
    for (size_t i = generator->loaded_count; i-- > 0;) {
        const struct loaded_vector *loaded = &generator->loaded[i];
        if (loaded->position >= code->names.count ||
            code->names.items[loaded->position] != loaded->name) {
            ARRAY_REMOVE(generator->loaded, generator->loaded_count, i);
        } else if (strcmp(loaded->place, place) == 0) {
            return loaded->name;
        }
    }
    const char *value = code_bare(vector_in_memory(scope, element, point));
    const char *name = code_name(code, "%s_in%zu", element->array->name, generator->loaded_count);
    *ARRAY_PUSH(generator->loaded, generator->loaded_count) =
        (struct loaded_vector){place, name, code->names.count - 1};
    code_line(code, "%s %s = %s; TUNE_IN_REGISTER(%s);",
              vector_type_in(scope, element->array->type), name, value, name);
    return name;
}

const char *element_vector(const struct code_scope *scope, const struct element *element,
                           struct point point)
{
    const struct promoted *promoted = promoted_find(scope, element);
    return promoted                    ? promoted_variable(promoted, point)
           : may_share(scope, element) ? shared_load(scope, element, point)
                                       : vector_in_memory(scope, element, point);
}

// Steps through the variables, from {0}.
static bool next_point(const struct promoted *promoted, struct point *point)
{
    if (++point->vector >= promoted->vectors) {
        point->vector = 0;
        point->row++;
    }
    return point->row < promoted->rows;
}

const struct promoted *promote(struct code_scope *scope, const struct element *element,
                               bool by_lanes)
{
    const struct lockstep *lockstep = &scope->lockstep;
    const struct array *array = element->array;
    struct code *code = &scope->generator->code;
    const struct promoted promoted = {
        .element = element,
        .name = code_name(code, by_lanes ? "%s_partial" : "%s_now", array->name),
        .rows = element_uses(element, lockstep->row_symbol) ? lockstep->rows : 1,
        .vectors = by_lanes || element_uses(element, lockstep->lane_symbol) ? lockstep->vectors : 0,
        .next = scope->promoted,
    };
    const char *type =
        promoted.vectors ? vector_type_in(scope, array->type) : ir_type_name(array->type);
    struct strings names = {0};
    struct point point = {0};
    do {
        strings_add(&names, promoted_variable(&promoted, point));
    } while (next_point(&promoted, &point));
    code_line(code, "%s %s;", type, strings_join(&names, ", "));
    scope->promoted = xmemdup(&promoted, sizeof promoted);
    return scope->promoted;
}

void promoted_fill(const struct code_scope *scope, const struct promoted *promoted,
                   const char *constant)
{
    struct text line = {0};
    struct point point = {0};
    do {
        text_format(&line, "%s = ", promoted_variable(promoted, point));
    } while (next_point(promoted, &point));
    struct ir_type type = promoted->element->array->type;
    code_line(&scope->generator->code, "%s%s;", line.data,
              promoted->vectors ? code_bare(vector_splat(scope, type, constant)) : constant);
}

static void copy_variable(const struct code_scope *scope, const struct promoted *promoted,
                          const struct element *element, struct point point, bool stores)
{
    struct code *code = &scope->generator->code;
    const char *name = promoted_variable(promoted, point);
    int step = promoted->vectors ? element_lane_step(scope, element) : 0;
    if (!stores) {
        const char *value = promoted->vectors ? vector_in_memory(scope, element, point)
                                              : element_text(scope, element, point);
        code_line(code, "%s = %s;", name, code_bare(value));
    } else if (!promoted->vectors) {
        code_line(code, "%s = %s;", element_text(scope, element, point), name);
    } else if (abs(step) == 1) {
        const char *value = step > 0 ? name : vector_reversed(scope, element->array->type, name);
        code_line(code, "%s = %s;", vector_place(scope, element, point, step, ""), value);
    } else {
        for (point.lane = 0; point.lane < scope->lockstep.lanes; point.lane++) {
            code_line(code, "%s = %s[%d];", element_text(scope, element, point), name, point.lane);
        }
    }
}

static void copy_lanes_in_loop(const struct code_scope *scope, const struct promoted *promoted,
                               const struct element *element, const char *buffer, bool stores)
{
    struct code *code = &scope->generator->code;
    struct code_scope *inside = scope_copy(scope);
    const char *lane = code_name(code, "lane");
    size_t symbol = scope_add_symbol(inside, lane);
    struct element moved = *element;
    for (size_t d = 0; d < element->array->rank; d++) {
        moved.indices[d].of[symbol] = moved.indices[d].of[scope->lockstep.lane_symbol];
    }
    code_open(code, "for (long %s = 0; %s < %d; %s++)", lane, lane,
              promoted->vectors * scope->lockstep.lanes, lane);
    for (int row = 0; row < promoted->rows; row++) {
        const char *sides[] = {element_text(inside, &moved, (struct point){.row = row}),
                               xformat("%s[%d][%s]", buffer, row, lane)};
        code_line(code, "%s = %s;", sides[!stores], sides[stores]);
    }
    code_close(code);
}

static void copy_through_buffer(const struct code_scope *scope, const struct promoted *promoted,
                                const struct element *element, bool stores)
{
    struct code *code = &scope->generator->code;
    struct ir_type type = element->array->type;
    int lanes = scope->lockstep.lanes;
    const char *buffer = code_name(code, "%s_lanes", element->array->name);
    code_line(code, "%s %s[%d][%d] __attribute__((aligned(64)));", ir_type_name(type), buffer,
              promoted->rows, promoted->vectors * lanes);
    if (!stores) {
        copy_lanes_in_loop(scope, promoted, element, buffer, false);
    }
    struct point point = {0};
    do {
        const char *sides[] = {promoted_variable(promoted, point),
                               xformat("*(%s *)&%s[%d][%d]", vector_type_in(scope, type), buffer,
                                       point.row, point.vector * lanes)};
        code_line(code, "%s = %s;", sides[stores], sides[!stores]);
    } while (next_point(promoted, &point));
    if (stores) {
        copy_lanes_in_loop(scope, promoted, element, buffer, true);
    }
}

static void copy(const struct code_scope *scope, const struct promoted *promoted,
                 const struct element *element, bool stores)
{
    if (promoted->rows * promoted->vectors * scope->lockstep.lanes > MAX_UNROLLED_COPIES &&
        abs(element_lane_step(scope, element)) != 1) {
        copy_through_buffer(scope, promoted, element, stores);
        return;
    }
    struct point point = {0};
    do {
        copy_variable(scope, promoted, element, point, stores);
    } while (next_point(promoted, &point));
}

void promoted_load(const struct code_scope *scope, const struct promoted *promoted,
                   const struct element *from)
{
    copy(scope, promoted, from, false);
}

void promoted_store(const struct code_scope *scope, const struct promoted *promoted,
                    const struct element *to)
{
    copy(scope, promoted, to, true);
}
