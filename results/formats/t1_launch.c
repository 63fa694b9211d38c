// Turns a T1 problem's launch sizes into "global" and "local".
#include "results/formats/t1.h"

static const char *const axis_names[LAUNCH_AXES] = {"X", "Y", "Z"};
static const char *const divisor_keys[LAUNCH_AXES] = {"GridDivX", "GridDivY", "GridDivZ"};

// Appends the items of a list, or a lone value, each in brackets.
static bool add_joined(const struct t1 *t1, const struct json *list, const char *joint,
                       struct text *out, struct error *err)
{
    bool is_list = cJSON_IsArray(list->item);
    bool ok = true;
    for (struct json item = is_list ? json_first(list) : *list; ok && item.item;
         item = is_list ? json_next(&item) : (struct json){0}) {
        text_format(out, "%s(", is_list && item.index ? joint : "");
        ok = t1_formula(t1, &item, out, err);
        text_add(out, ")");
    }
    return ok;
}

static bool read_problem_size(struct t1 *t1, size_t *axes, struct error *err)
{
    struct json size = t1_member(&t1->kernel, "ProblemSize");
    struct text items = {0};
    bool ok = add_joined(t1, &size, ", ", &items, err);
    if (ok && items.length) {
        text_format(&t1->problem_size, "[%s]", items.data);
        *axes = cJSON_IsArray(size.item) ? cJSON_GetArraySize(size.item) : 1;
    }
    text_clear(&items);
    return ok;
}

static bool has_divisors(const struct t1 *t1, size_t axis)
{
    const cJSON *divisors = t1_member(&t1->kernel, divisor_keys[axis]).item;
    return divisors && (!cJSON_IsArray(divisors) || divisors->child);
}

// Y and Z are 1 if they are absent. A fraction is dropped, as the format's tuners drop it.
static bool add_size(const struct t1 *t1, const char *key, size_t axis, struct text *out,
                     struct error *err)
{
    struct json sizes = t1_member(&t1->kernel, key);
    struct json size = t1_member(&sizes, axis_names[axis]);
    if (axis > 0 && !size.item) {
        text_add(out, "1");
        return true;
    }
    bool divides = cJSON_IsString(size.item) && strchr(size.item->valuestring, '/');
    text_add(out, divides ? "int(" : "");
    bool ok = json_require(&sizes, err) && t1_formula(t1, &size, out, err);
    text_add(out, divides ? ")" : "");
    return ok;
}

// An axis without divisors is divided by the block's size, to which "global" is rounded up anyway.
static bool add_divided(const struct t1 *t1, size_t axis, const char *local, struct text *out,
                        struct error *err)
{
    if (!has_divisors(t1, axis)) {
        text_format(out, "%s[%zu]", t1->problem_size.data, axis);
        return true;
    }
    struct json divisors = t1_member(&t1->kernel, divisor_keys[axis]);
    text_format(out, "-(-%s[%zu] // (", t1->problem_size.data, axis);
    bool ok = add_joined(t1, &divisors, " * ", out, err);
    text_format(out, ")) * (%s)", local);
    return ok;
}

static bool add_global(const struct t1 *t1, size_t axis, const char *local, struct text *out,
                       struct error *err)
{
    static const char *const types[] = {"OpenCL", "CUDA", "Vulkan", NULL};
    size_t counts_blocks = t1->is_cuda;
    text_add(out, "(");
    bool ok = t1_choice(&t1->kernel, "GlobalSizeType", types, &counts_blocks, err) &&
              add_size(t1, "GlobalSize", axis, out, err);
    text_format(out, ") * (%s)", counts_blocks ? local : "1");
    return ok;
}

bool t1_convert_launch(struct t1 *t1, struct error *err)
{
    size_t problem_axes = 0;
    bool ok = read_problem_size(t1, &problem_axes, err);
    bool is_divided =
        problem_axes > 0 && (has_divisors(t1, 0) || has_divisors(t1, 1) || has_divisors(t1, 2));
    cJSON *globals = cJSON_AddArrayToObject(t1->spec, "global");
    cJSON *locals = cJSON_AddArrayToObject(t1->spec, "local");
    for (size_t axis = 0; ok && axis < LAUNCH_AXES; axis++) {
        struct text local = {0};
        struct text global = {0};
        ok = add_size(t1, "LocalSize", axis, &local, err);
        if (problem_axes == 0 && has_divisors(t1, axis)) {
            strings_format(&t1->unused, "KernelSpecification.%s", divisor_keys[axis]);
        }
        if (is_divided && axis >= problem_axes) {
            text_add(&global, "1");
        } else if (ok) {
            ok = (is_divided ? add_divided : add_global)(t1, axis, local.data, &global, err);
        }
        cJSON_AddItemToArray(globals, cJSON_CreateString(ok ? global.data : ""));
        cJSON_AddItemToArray(locals, cJSON_CreateString(ok ? local.data : ""));
        text_clear(&global);
        text_clear(&local);
    }
    return ok;
}
