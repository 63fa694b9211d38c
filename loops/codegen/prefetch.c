#include <inttypes.h>

#include "loops/codegen/emit.h"
#include "loops/codegen/storage.h"

void emit_prefetches(const struct code_scope *scope, const struct plan_node *node, uint64_t members)
{
    const struct lockstep *lockstep = &scope->lockstep;
    int64_t distance = node->role == ROLE_VECTOR ? scope_knob(scope, node, KNOB_PREFETCH) : 0;
    struct strings done = {0};
    EACH_MEMBER(s, distance ? members : 0) {
        for (size_t r = 0; r < scope->statements[s]->reference_count; r++) {
            struct element *element = element_of(scope, s, &scope->statements[s]->references[r]);
            const struct array *array = element->array;
            if (array->is_temporary || strings_contain(&done, array->name) ||
                element_lane_step(scope, element) != 1 ||
                (lockstep->row_symbol && !element_uses(element, lockstep->row_symbol))) {
                continue;
            }
            strings_add(&done, array->name);
            for (size_t d = 0; d < array->rank; d++) {
                memset(element->indices[d].of, 0, MAX_DEPTH * sizeof(int64_t));
            }
            int64_t bytes = (int64_t)lockstep->vectors * lockstep->lanes * array->type.bytes;
            for (int row = 0; row < lockstep_rows(lockstep); row++) {
                for (int64_t at = 0; at < bytes; at += CACHE_LINE) {
                    code_line(&scope->generator->code, "TUNE_PREFETCH(%s, %" PRId64 ");",
                              element_text(scope, element, (struct point){.row = row}),
                              distance + at);
                }
            }
        }
    }
}
