// Forward substitution: `a = A[i][k]; ... C[i][j] += a * B[k][j];` is a contraction once `a` is
// gone.
#include "loops/model/temporaries.h"

static bool is_cheap(const struct ir_expr *expr)
{
    bool cheap = expr->op != IR_CALL && expr->op != IR_CONDITIONAL &&
                 !expr_is(expr, IR_BINARY, "/") && !expr_is(expr, IR_BINARY, "%");
    for (size_t i = 0; cheap && expr->op != IR_ACCESS && i < expr->operand_count; i++) {
        cheap = is_cheap(expr->operands[i]);
    }
    return cheap;
}

static bool has_one_cheap_value(const struct model *model, const struct web *web)
{
    if (__builtin_popcountll(web->writers) != 1 || !web->readers || web->is_exposed ||
        model->arrays[web->array]->rank) {
        return false;
    }
    const struct statement *writer = model->statements[first_member(web->writers)];
    return web->private_depth == writer->depth && !writer->guard && writer->is_speculable &&
           is_cheap(writer->value);
}

// Whether it is made of constant elements and substituted values, for deep reductions or for others
// that are substituted.
static bool fits(const struct model *model, const struct webs *webs, const struct web *web)
{
    const struct statement *writer = model->statements[first_member(web->writers)];
    uint64_t waiting = web->readers;
    EACH_MEMBER(s, web->readers) {
        waiting &= model->statements[s]->reduction && model->statements[s]->depth > 2 ? ~member(s)
                                                                                      : UINT64_MAX;
    }
    bool is_constant = true;
    for (size_t r = 0; r < writer->reference_count; r++) {
        const struct array *array = writer->references[r].array;
        bool is_known = r == 0 || !array->is_written;
        for (size_t i = 0; i < webs->count; i++) {
            const struct web *other = &webs->items[i];
            if (other->is_substituted) {
                waiting &= ~other->writers;
                is_known |= model->arrays[other->array] == array && other->readers & web->writers;
            }
        }
        is_constant = is_constant && is_known;
    }
    return is_constant && !waiting;
}

void webs_find_substitutions(const struct model *model, struct webs *webs)
{
    for (size_t i = 0; i < webs->count; i++) {
        webs->items[i].is_substituted = has_one_cheap_value(model, &webs->items[i]);
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < webs->count; i++) {
            if (webs->items[i].is_substituted && !fits(model, webs, &webs->items[i])) {
                webs->items[i].is_substituted = false;
                changed = true;
            }
        }
    }
}

// The writer comes before its readers.
void temporary_substitute(struct model *model, const struct array *temporary)
{
    size_t at = 0;
    while (model->statements[at]->references[0].array != temporary) {
        at++;
    }
    const struct statement *writer = model->statements[at];
    ARRAY_REMOVE(model->statements, model->statement_count, at);
    for (; at < model->statement_count; at++) {
        struct statement *reader = model->statements[at];
        bool reads = false;
        for (size_t r = reader->reference_count; r-- > 1;) {
            const struct ir_expr *read = reader->references[r].expr;
            if (reader->references[r].array == temporary) {
                reader->value = expr_replace(reader->value, read, writer->value);
                reader->guard =
                    reader->guard ? expr_replace(reader->guard, read, writer->value) : NULL;
                ARRAY_REMOVE(reader->references, reader->reference_count, r);
                reads = true;
            }
        }
        for (size_t r = 1; reads && r < writer->reference_count; r++) {
            *ARRAY_PUSH(reader->references, reader->reference_count) = writer->references[r];
        }
    }
}
