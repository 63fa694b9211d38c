#include "loops/model/temporaries.h"

// The private iterators and then the indices of each element's last write, or null.
static char *last_writes(const struct model *model, const struct web *web)
{
    size_t depth = web->private_depth;
    size_t rank = model->arrays[web->array]->rank;
    isl_set *writes = NULL;
    EACH_MEMBER(s, web->writers) {
        const struct statement *statement = model->statements[s];
        struct linear indices[MAX_DEPTH];
        for (size_t i = 0; i < depth + rank; i++) {
            if (i < depth && statement->loops[i]->direction < 0) {
                return NULL;
            }
            indices[i] = i < depth ? linear_symbol(i) : statement->references[0].indices[i - depth];
        }
        isl_set *written = isl_map_range(access_map(statement->domain, indices, depth + rank));
        writes = writes ? set_or(writes, written) : written;
    }
    isl_map *by_element =
        isl_map_move_dims(isl_map_from_range(writes), isl_dim_in, 0, isl_dim_out, depth, rank);
    isl_set *last = isl_set_flatten(isl_map_wrap(isl_map_reverse(isl_map_lexmax(by_element))));
    last = isl_set_coalesce(last);
    bool is_exact = set_implies(isl_set_remove_divs(isl_set_copy(last)), last);
    return is_exact ? isl_set_to_str(isl_set_remove_divs(last)) : NULL;
}

struct webs webs_choose(const struct model *model, const struct webs *webs, const bool *is_live)
{
    struct webs chosen = {0};
    size_t statement_count = model->statement_count;
    for (size_t i = 0; i < webs->count; i++) {
        struct web web = webs->items[i];
        const struct array *array = model->arrays[web.array];
        if (!array->is_declared_here) {
            if (web.is_exposed || (array->rank && !web.private_depth)) {
                continue;
            }
            if (is_live[array->variable->index]) {
                if (!array->rank || statement_count == MAX_STATEMENTS ||
                    !(web.write_back = last_writes(model, &web))) {
                    continue;
                }
                statement_count++;
            }
        }

        *ARRAY_PUSH(chosen.items, chosen.count) = web;
    }
    webs_find_substitutions(model, &chosen);
    return chosen;
}

static void privatise(struct reference *reference, struct array *temporary)
{
    struct linear *indices = xcalloc(temporary->rank + 1, sizeof *indices);
    size_t depth = temporary->private_depth;
    for (size_t i = 0; i < temporary->rank; i++) {
        indices[i] = i < depth ? linear_symbol(i) : reference->indices[i - depth];
    }
    reference->indices = indices;
    reference->array = temporary;
}

static struct array *make_temporary(struct model *model, const struct web *web)
{
    const struct array *array = model->arrays[web->array];
    struct array *temporary = xcalloc(1, sizeof *temporary);
    *temporary = (struct array){.name = array->name,
                                .type = array->type,
                                .rank = array->rank + web->private_depth,
                                .is_written = true,
                                .is_temporary = true,
                                .private_depth = web->private_depth};
    EACH_MEMBER(s, web->writers | web->readers) {
        struct statement *statement = model->statements[s];
        for (size_t r = 0; r < statement->reference_count; r++) {
            if (statement->references[r].array == array &&
                (r == 0 ? web->writers : web->readers) & member(s)) {
                privatise(&statement->references[r], temporary);
            }
        }
    }
    return *ARRAY_PUSH(model->arrays, model->array_count) = temporary;
}

// Copies the temporary to its variable, straight after its last user.
static void add_write_back(struct model *model, const struct web *web, struct array *temporary)
{
    struct array *array = model->arrays[web->array];
    size_t at = 0;
    const struct statement *user = NULL;
    for (size_t s = 0; s < model->statement_count; s++) {
        const struct statement *other = model->statements[s];
        bool uses = false;
        for (size_t r = 0; r < other->reference_count; r++) {
            uses = uses || other->references[r].array == temporary;
        }
        user = uses ? other : user;
        at = user && (uses || statements_common_depth(user, other) > web->private_depth) ? s + 1
                                                                                         : at;
    }
    struct statement *copy = xmemdup(model->statements[at - 1], sizeof *copy);
    struct linear *indices = xcalloc(temporary->rank, sizeof *indices);
    for (size_t i = 0; i < MAX_DEPTH; i++) {
        if (i >= temporary->rank) {
            copy->loops[i] = NULL;
            continue;
        }
        indices[i] = linear_symbol(i);
        if (i >= web->private_depth) {
            const struct loop loop = {NULL, xstrdup("element"), copy->line, 1, indices[i]};
            copy->loops[i] = xmemdup(&loop, sizeof loop);
        }
    }
    copy->value = expr_new(IR_ACCESS, array->type, NULL, NULL, NULL, NULL);
    const struct reference references[] = {
        {.array = array, .indices = indices + web->private_depth},
        {.array = temporary, .expr = copy->value, .indices = indices},
    };
    copy->depth = temporary->rank;
    copy->domain = isl_set_read_from_str(model->isl, web->write_back);
    copy->guard = NULL;
    copy->references = xmemdup(references, sizeof references);
    copy->reference_count = COUNT_OF(references);
    copy->reduction = REDUCTION_NONE;
    copy->is_speculable = true;
    memmove(&model->statements[at + 1], &model->statements[at],
            (model->statement_count++ - at) * sizeof *model->statements);
    model->statements[at] = copy;
}

void webs_apply(struct model *model, const struct webs *webs)
{
    size_t first = model->array_count;
    for (size_t i = 0; i < webs->count; i++) {
        make_temporary(model, &webs->items[i]);
    }
    for (size_t i = 0; i < webs->count; i++) {
        if (webs->items[i].write_back) {
            add_write_back(model, &webs->items[i], model->arrays[first + i]);
        } else if (webs->items[i].is_substituted) {
            temporary_substitute(model, model->arrays[first + i]);
        }
    }
    for (size_t s = 0; s < model->statement_count; s++) {
        for (size_t r = 0; r < model->statements[s]->reference_count; r++) {
            model->statements[s]->references[r].array->users |= member(s);
        }
    }
}
