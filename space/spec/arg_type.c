#include "space/spec/arg_type.h"

#include "space/spec/args.h"
#include "space/spec/type_knob.h"
#include "space/spec/values.h"

// Expressions know only numbers.
static void turn_bools_into_numbers(cJSON *item, bool is_value)
{
    if (is_value && cJSON_IsBool(item)) {
        cJSON_SetNumberHelper(item, cJSON_IsTrue(item));
        item->type = (item->type & ~(cJSON_True | cJSON_False)) | cJSON_Number;
    }
    for (cJSON *child = item->child; child; child = child->next) {
        const char *key = child->string;
        turn_bools_into_numbers(child, key ? strcmp(key, "value") == 0 || strcmp(key, "fill") == 0
                                           : is_value);
    }
}

bool arg_read_type(const struct spec *spec, const struct json *object, struct spec_arg *arg,
                   struct error *err)
{
    turn_bools_into_numbers((cJSON *)object->item, false);
    struct json type = json_member(object, "type");
    if (cJSON_IsString(type.item) && *type.item->valuestring == '{' &&
        !json_member(object, "fields").item) {
        return type_knob_read(spec, &type, arg, err);
    }
    return type_read(object, spec_backend(spec)->id == BACKEND_CUDA, &arg->layout, err);
}

static bool check_has_values(const struct json *object, const struct spec_arg *arg,
                             struct error *err)
{
    for (size_t i = 0; i < arg->layout.member_count; i++) {
        const struct type_member *member = &arg->layout.members[i];
        if (!member->low || member->low != member->high) {
            return json_error(object, err, "give a buffer's \"size\", or a \"value\" for %s%s",
                              arg->name, member->name);
        }
    }
    return true;
}

static bool check_members(const struct json *object, const struct spec_arg *arg, struct error *err)
{
    static const char *const keys[] = {"range", "expected_fill", NULL};
    struct json fill = json_member(object, "fill");
    if (arg->role == ARG_SCALAR) {
        return check_has_values(object, arg, err);
    }
    return value_refuse_keys(object, keys, "its members differ, so this cannot serve them all",
                             err) &&
           (!fill.item || (cJSON_IsNumber(fill.item) && fill.item->valuedouble == 0) ||
            json_error(
                &fill, err,
                "its members differ, so only 0 serves them all: give each field a \"value\""));
}

static bool read_into(const struct spec *spec, const struct json *object, struct spec_arg *arg,
                      struct error *err)
{
    struct json into = json_member(object, "into");
    if (!value_text(object, "into", &arg->into, err)) {
        return false;
    }
    if (!arg->into) {
        return true;
    }
    const struct spec_arg *buffer = args_find(spec, arg->into);
    if (!buffer || buffer->role == ARG_SCALAR || buffer == arg ||
        !json_member(object, "value").item) {
        return json_error(&into, err,
                          "expected an earlier buffer's name, and as \"value\" an index into it");
    }
    arg->type = ELEMENT_INT64;
    arg->has_members = false;
    arg->item_length = 1;
    return (!spec_backend(spec)->is_gpu ||
            json_error(&into, err, "a GPU kernel takes only whole buffers")) &&
           ((strcmp(arg->layout.name, buffer->layout.name) == 0 &&
             !arg->type_knob == !buffer->type_knob) ||
            json_error(object, err, "its \"type\" must be that of '%s', %s", buffer->name,
                       buffer->layout.name));
}

bool arg_settle_type(const struct spec *spec, const struct json *object, struct spec_arg *arg,
                     struct error *err)
{
    const struct type_layout *layout = &arg->layout;
    bool is_filled = arg->role != ARG_SCRATCH || json_member(object, "fill").item;
    arg->has_members = type_is_compound(layout) && is_filled &&
                       (arg->role == ARG_SCALAR ||
                        !type_is_uniform(layout, arg->role != ARG_OUT && arg->role != ARG_INOUT));
    bool is_bytes = arg->has_members || !type_is_uniform(layout, true);
    arg->type = is_bytes ? ELEMENT_UINT8 : layout->members[0].type;
    arg->item_length = layout->size / element_infos[arg->type].size;
    return read_into(spec, object, arg, err) &&
           (!arg->has_members || check_members(object, arg, err));
}
