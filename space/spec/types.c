// Lays out structs as C does, and notes the values that a spec gives to the members of a type.
#include "space/spec/types.h"

#include "space/spec/values.h"

enum {
    LARGEST_ITEM = 1 << 20,
    MOST_MEMBERS = 1024,
    DEEPEST_NESTING = 16,
};

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:<>, "

const char *const spec_field_keys[] = {"name", "type", "length", "fields", "value", "range", NULL};

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static bool check_count(const struct type_layout *layout, const struct json *object,
                        struct error *err)
{
    return (layout->member_count <= MOST_MEMBERS && layout->size <= LARGEST_ITEM) ||
           json_error(object, err, "a type may have at most %d members, in %d bytes", MOST_MEMBERS,
                      LARGEST_ITEM);
}

// Makes it an array. The numbers of a plain one stay one member.
static void repeat(struct type_layout *layout, size_t length)
{
    size_t count = layout->member_count;
    struct type_member *first = &layout->members[0];
    bool is_plain = layout->kind != TYPE_STRUCT &&
                    first->length * element_infos[first->type].size == layout->size;
    first->length *= is_plain ? length : 1;
    for (size_t i = count; !is_plain && i < length * count && i <= MOST_MEMBERS; i++) {
        struct type_member member = layout->members[i % count];
        member.name = xformat("[%zu]%s", i / count, member.name);
        member.offset += i / count * layout->size;
        *ARRAY_PUSH(layout->members, layout->member_count) = member;
    }
    layout->size *= length;
}

// Each number becomes a member, with a value of its own.
static bool spread_values(struct type_layout *layout, const struct json *values, struct error *err)
{
    struct type_layout whole = *layout;
    layout->members = NULL;
    layout->member_count = 0;
    size_t count = 0;
    struct json value = json_first(values);
    bool ok = true;
    for (size_t i = 0; i < whole.member_count; i++) {
        struct type_member member = whole.members[i];
        for (size_t j = 0; ok && value.item && j < member.length; j++, value = json_next(&value)) {
            ok = value_expect_formula(&value, err);
            *ARRAY_PUSH(layout->members, layout->member_count) =
                (struct type_member){xformat("%s[%zu]", member.name, j),
                                     member.type,
                                     member.is_bool,
                                     member.offset + j * element_infos[member.type].size,
                                     1,
                                     value.item,
                                     value.item};
        }
        count += member.length;
        free(member.name);
    }
    free(whole.members);
    return ok && ((size_t)cJSON_GetArraySize(values->item) == count ||
                  json_error(values, err, "expected one value, or a list of %zu", count));
}

// One value for a complex number is its real part.
static void give_all(struct type_layout *layout, const cJSON *low, const cJSON *high, bool is_value)
{
    static const cJSON zero = {.type = cJSON_Number};
    struct type_member *first = &layout->members[0];
    if (is_value && layout->kind == TYPE_COMPLEX && first->length == 2) {
        first->length = 1;
        struct type_member imaginary = {xstrdup("[1]"), first->type, false, layout->size / 2, 1,
                                        &zero,          &zero};
        *ARRAY_PUSH(layout->members, layout->member_count) = imaginary;
    }
    for (size_t i = 0; i < layout->member_count; i++) {
        struct type_member *member = &layout->members[i];
        member->high = member->low ? member->high : high;
        member->low = member->low ? member->low : low;
    }
}

static bool read_values(const struct json *object, struct type_layout *layout, struct error *err)
{
    struct json value = json_member(object, "value");
    struct json range = json_member(object, "range");
    if (value.item && range.item) {
        return json_error(object, err, "give only one of \"value\" and \"range\"");
    }
    if (cJSON_IsArray(value.item)) {
        return spread_values(layout, &value, err) && check_count(layout, object, err);
    }
    if (!value_expect_range(&range, err) || !value_expect_formula(&value, err)) {
        return false;
    }
    const cJSON *low = range.item ? range.item->child : value.item;
    give_all(layout, low, range.item ? low->next : low, value.item);
    return true;
}

static bool read_type(const struct json *object, bool is_cuda, int depth, struct type_layout *out,
                      struct error *err);

// Takes over the field's members.
static void add_field(struct type_layout *whole, const char *name, struct type_layout *field)
{
    size_t offset = round_up(whole->size, field->align);
    for (size_t i = 0; i < field->member_count; i++) {
        struct type_member *member = ARRAY_PUSH(whole->members, whole->member_count);
        *member = field->members[i];
        member->name = xformat(".%s%s", name, member->name);
        member->offset += offset;
    }
    whole->size = offset + field->size;
    whole->align = field->align > whole->align ? field->align : whole->align;
}

static bool read_field(const struct json *object, bool is_cuda, int depth,
                       struct type_layout *whole, struct text *c_type, struct error *err)
{
    struct json name = json_member(object, "name");
    struct json length_given = json_member(object, "length");
    const char *text = NULL;
    int64_t length = 1;
    struct type_layout field = {0};
    bool ok = json_expect_object(object, spec_field_keys, err) && json_require(&name, err) &&
              json_get_text(&name, &text, err) &&
              (text_is_identifier(text) ||
               json_error(&name, err, "'%.80s' is not a C identifier", text)) &&
              json_get_integer(&length_given, &length, err) &&
              ((length >= 1 && length <= LARGEST_ITEM) ||
               json_error(&length_given, err, "expected 1 to %d", LARGEST_ITEM)) &&
              read_type(object, is_cuda, depth, &field, err);
    if (ok) {
        text_format(c_type, "%s tune_%zu[%zu]; ", field.c_type, object->index, (size_t)length);
        repeat(&field, length);
    }
    ok = ok && check_count(&field, object, err) && read_values(object, &field, err);
    if (ok) {
        add_field(whole, text, &field);
    }
    type_clear(&field);
    return ok && check_count(whole, object, err);
}

static bool read_struct(const struct json *fields, bool is_cuda, int depth, struct type_layout *out,
                        struct error *err)
{
    struct text c_type = {0};
    text_add(&c_type, "struct { ");
    bool ok = json_expect_array(fields, err) &&
              (fields->item->child || json_error(fields, err, "a struct needs at least one")) &&
              (depth < DEEPEST_NESTING ||
               json_error(fields, err, "structs may be nested only %d deep", DEEPEST_NESTING));
    JSON_EACH(field, fields) {
        ok = ok && read_field(&field, is_cuda, depth + 1, out, &c_type, err);
    }
    text_add(&c_type, "}");
    out->c_type = text_take(&c_type);
    out->size = round_up(out->size, out->align);
    return ok;
}

static bool read_type(const struct json *object, bool is_cuda, int depth, struct type_layout *out,
                      struct error *err)
{
    struct json type = json_member(object, "type");
    struct json fields = json_member(object, "fields");
    const char *name = NULL;
    if (!json_require(&type, err) || !json_get_text(&type, &name, err)) {
        return false;
    }
    if (!fields.item) {
        return json_located(type_parse(name, is_cuda, out, err), &type, err);
    }
    if (!*name || name[strspn(name, NAME_CHARACTERS)]) {
        return json_error(&type, err, "expected the struct's name, as the source spells it");
    }
    *out = (struct type_layout){TYPE_STRUCT, xstrdup(name), .align = 1};
    return read_struct(&fields, is_cuda, depth, out, err);
}

bool type_read(const struct json *arg, bool is_cuda, struct type_layout *out, struct error *err)
{
    return read_type(arg, is_cuda, 0, out, err) &&
           (!type_is_compound(out) || !json_member(arg, "value").item ||
            read_values(arg, out, err));
}

void type_clear(struct type_layout *layout)
{
    for (size_t i = 0; i < layout->member_count; i++) {
        free(layout->members[i].name);
    }
    free(layout->members);
    free(layout->name);
    free(layout->c_type);
    *layout = (struct type_layout){0};
}

bool type_is_uniform(const struct type_layout *layout, bool is_input)
{
    const struct type_member *first = &layout->members[0];
    size_t bytes = 0;
    bool is_uniform = true;
    for (size_t i = 0; i < layout->member_count; i++) {
        const struct type_member *member = &layout->members[i];
        is_uniform &=
            member->type == first->type && member->is_bool == first->is_bool && !member->low;
        bytes += member->length * element_infos[member->type].size;
    }
    return is_uniform && (is_input || bytes == layout->size);
}
