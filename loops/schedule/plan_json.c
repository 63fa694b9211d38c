// A plan as JSON, which the analysis writes once and each candidate's generation reads.
#include <inttypes.h>

#include "loops/digest.h"
#include "loops/schedule/plan.h"

const char plan_version[] = TUNE_LOOPS_DIGEST;

// As text, since a JSON number has too few bits.
static void put_members(struct text *out, const char *key, uint64_t members)
{
    json_put_owned(out, key, xformat("%" PRIx64, members));
}

// The constant, and then each symbol that is used with its coefficient.
static void put_linear(struct text *out, const char *key, const struct linear *a)
{
    json_open(out, key, '[');
    json_put_integer(out, NULL, a->constant);
    for (int64_t i = 0; i < MAX_SYMBOLS; i++) {
        if (a->of[i]) {
            json_put_integer(out, NULL, i);
            json_put_integer(out, NULL, a->of[i]);
        }
    }
    json_close(out, ']');
}

static void put_node(struct text *out, const char *key, const struct plan_node *node)
{
    json_open(out, key, '{');
    json_put_integer(out, "kind", node->kind);
    json_put_integer(out, "role", node->role);
    put_members(out, "members", node->members);
    json_put_text(out, "nest", node->nest);
    json_put_text(out, "label", node->label);
    json_put_integer(out, "direction", node->direction);
    json_put_integer(out, "parallel", node->is_parallel);
    json_put_integer(out, "fused", node->is_fused);
    json_put_integer(out, "flattened", node->is_flattened);
    json_put_integer(out, "pack_rows", node->may_pack_rows);
    json_put_text(out, "condition", node->condition);
    if (node->split) {
        put_linear(out, "split", node->split);
    }
    json_open(out, "axis", '[');
    EACH_MEMBER(s, node->axis ? node->members : 0) {
        put_linear(out, NULL, &node->axis[s]);
    }
    json_close(out, ']');
    json_open(out, "parts", '[');
    EACH_MEMBER(s, node->parts ? node->members : 0) {
        json_put_text(out, NULL, node->parts[s]);
    }
    json_close(out, ']');
    json_open(out, "children", '[');
    for (size_t i = 0; i < node->child_count; i++) {
        put_node(out, NULL, node->children[i]);
    }
    json_close(out, ']');
    json_close(out, '}');
}

static void put_region(struct text *out, const struct region_plan *region)
{
    json_open(out, NULL, '{');
    json_put_integer(out, "begin", (int64_t)region->model->begin);
    json_put_integer(out, "end", (int64_t)region->model->end);
    json_open(out, "temporaries", '[');
    for (size_t i = 0; i < region->temporaries.count; i++) {
        const struct web *web = &region->temporaries.items[i];
        json_open(out, NULL, '{');
        json_put_integer(out, "array", (int64_t)web->array);
        put_members(out, "writers", web->writers);
        put_members(out, "readers", web->readers);
        json_put_integer(out, "depth", (int64_t)web->private_depth);
        json_put_integer(out, "substituted", web->is_substituted);
        json_put_text(out, "write_back", web->write_back);
        json_close(out, '}');
    }
    json_close(out, ']');
    put_node(out, "root", region->root);
    json_close(out, '}');
}

void plan_write(const struct plan *plan, struct text *out)
{
    json_open(out, "plan", '{');
    json_put_text(out, "version", plan_version);
    json_put_integer(out, "reorder", plan->reorder);
    json_put_integer(out, "threads", plan->threads);
    json_put_raw(out, "function", ir_function_json(plan->function));
    json_open(out, "regions", '[');
    for (size_t i = 0; i < plan->region_count; i++) {
        put_region(out, &plan->regions[i]);
    }
    json_close(out, ']');
    json_close(out, '}');
}

static const cJSON *get(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static int64_t integer_of(const cJSON *item)
{
    return cJSON_IsNumber(item) ? (int64_t)item->valuedouble : 0;
}

static uint64_t members_of(const cJSON *item)
{
    return cJSON_IsString(item) ? strtoull(item->valuestring, NULL, 16) : 0;
}

static struct linear linear_of(const cJSON *list)
{
    const cJSON *item = list->child;
    struct linear a = linear_constant(integer_of(item));
    for (item = item ? item->next : NULL; item && item->next; item = item->next->next) {
        a.of[(uint64_t)integer_of(item) % MAX_SYMBOLS] = integer_of(item->next);
    }
    return a;
}

static const cJSON *first_of(const cJSON *object, const char *key)
{
    const cJSON *list = get(object, key);
    return list ? list->child : NULL;
}

static struct plan_node *node_of(const cJSON *json)
{
    struct plan_node *node =
        node_new(integer_of(get(json, "kind")), members_of(get(json, "members")), NULL);
    node->role = integer_of(get(json, "role"));
    node->nest = cJSON_GetStringValue(get(json, "nest"));
    node->label = cJSON_GetStringValue(get(json, "label"));
    node->direction = (int)integer_of(get(json, "direction"));
    node->is_parallel = integer_of(get(json, "parallel"));
    node->is_fused = integer_of(get(json, "fused"));
    node->is_flattened = integer_of(get(json, "flattened"));
    node->may_pack_rows = integer_of(get(json, "pack_rows"));
    node->condition = cJSON_GetStringValue(get(json, "condition"));
    if (get(json, "split")) {
        const struct linear split = linear_of(get(json, "split"));
        node->split = xmemdup(&split, sizeof split);
    }
    const cJSON *axis = first_of(json, "axis");
    const cJSON *part = first_of(json, "parts");
    node->axis = axis ? xcalloc(MAX_STATEMENTS, sizeof *node->axis) : NULL;
    node->parts = part ? xcalloc(MAX_STATEMENTS, sizeof *node->parts) : NULL;
    EACH_MEMBER(s, node->members) {
        if (axis) {
            node->axis[s] = linear_of(axis);
            axis = axis->next;
        }
        if (part) {
            node->parts[s] = cJSON_GetStringValue(part);
            part = part->next;
        }
    }
    for (const cJSON *child = first_of(json, "children"); child; child = child->next) {
        node_add(node, node_of(child));
    }
    return node;
}

static bool read_region(isl_ctx *isl, const struct ir_function *function, const cJSON *json,
                        struct region_plan *region)
{
    region->model =
        region_at(isl, function, integer_of(get(json, "begin")), integer_of(get(json, "end")));
    if (!region->model) {
        return false;
    }
    for (const cJSON *item = first_of(json, "temporaries"); item; item = item->next) {
        *ARRAY_PUSH(region->temporaries.items, region->temporaries.count) = (struct web){
            .array = integer_of(get(item, "array")),
            .writers = members_of(get(item, "writers")),
            .readers = members_of(get(item, "readers")),
            .private_depth = integer_of(get(item, "depth")),
            .is_substituted = integer_of(get(item, "substituted")),
            .write_back = cJSON_GetStringValue(get(item, "write_back")),
        };
    }
    webs_apply(region->model, &region->temporaries);
    region->root = node_of(get(json, "root"));
    return region->root->members == model_members(region->model);
}

struct plan *plan_read(isl_ctx *isl, const struct json *json, struct error *err)
{
    const char *version = cJSON_GetStringValue(get(json->item, "version"));
    if (!version || strcmp(version, plan_version) != 0) {
        error_set(err, ERROR_FAILED, "the plan is from another version of tune-loops");
        return NULL;
    }
    struct plan *plan = xcalloc(1, sizeof *plan);
    plan->reorder = integer_of(get(json->item, "reorder"));
    plan->threads = integer_of(get(json->item, "threads"));
    plan->function = ir_function_from_json(get(json->item, "function"), err);
    if (!plan->function) {
        return NULL;
    }
    for (const cJSON *item = first_of(json->item, "regions"); item; item = item->next) {
        if (!read_region(isl, plan->function, item,
                         ARRAY_PUSH(plan->regions, plan->region_count))) {
            error_set(err, ERROR_FAILED, "the plan does not fit its function");
            return NULL;
        }
    }
    return plan;
}
