// The type of an arg or of a struct's field, and a value for one.
#include "loops/parse/draft/plan.h"
#include "loops/parse/draft/values.h"
#include "loops/parse/signature.h"

cJSON *plan_amount(const char *text)
{
    char *end;
    double number = strtod(text, &end);
    return *end || !strchr("-0123456789", *text) ? cJSON_CreateString(text)
                                                 : cJSON_CreateNumber(number);
}

void plan_add_amount(cJSON *arg, const char *key, char *owned)
{
    cJSON_AddItemToObject(arg, key, plan_amount(owned));
    free(owned);
}

char *plan_arbitrary_value(struct draft_plan *plan, CXType type)
{
    if (clang_getCanonicalType(type).kind == CXType_Bool) {
        return xstrdup("1");
    }
    char *name = type_spec_name(type);
    bool is_real = !name || !strstr(name, "int");
    free(name);
    return xstrdup(values_choose_scalar(&plan->shape, is_real, plan->scalar_count++).text);
}

struct field_list {
    struct draft_plan *plan;
    cJSON *fields;
    bool has_values;
    bool ok;
};

static enum CXVisitorResult add_field(CXCursor cursor, CXClientData data)
{
    struct field_list *list = data;
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    cJSON *field = cJSON_CreateObject();
    char *name = c_name(cursor);
    cJSON_AddItemToArray(list->fields, field);
    cJSON_AddStringToObject(field, "name", name);
    long long length = 1;
    for (; type.kind == CXType_ConstantArray; type = c_element(type)) {
        length *= clang_getArraySize(type);
    }
    list->ok &= *name && !clang_Cursor_isBitField(cursor) &&
                plan_add_type(list->plan, field, type, list->has_values);
    if (length != 1) {
        cJSON_AddNumberToObject(field, "length", (double)length);
    }
    if (list->has_values && !cJSON_HasObjectItem(field, "fields")) {
        plan_add_amount(field, "value", plan_arbitrary_value(list->plan, type));
    }
    free(name);
    return CXVisit_Continue;
}

bool plan_add_type(struct draft_plan *plan, cJSON *arg, CXType type, bool has_values)
{
    char *name = type.kind == CXType_Void ? xstrdup("uint8") : type_spec_name(type);
    CXCursor declaration = clang_getTypeDeclaration(type);
    struct field_list list = {plan, cJSON_CreateArray(), has_values, name};
    if (!name && declaration.kind == CXCursor_StructDecl && clang_Type_getSizeOf(type) > 0) {
        list.ok = true;
        clang_Type_visitFields(type, add_field, &list);
        name = c_string(clang_getTypeSpelling(clang_getCursorType(declaration)));
    }
    cJSON_AddStringToObject(arg, "type", list.ok ? name : "FILL IN");
    if (list.ok && list.fields->child) {
        cJSON_AddItemToObject(arg, "fields", list.fields);
    } else {
        cJSON_Delete(list.fields);
    }
    free(name);
    return list.ok;
}

bool plan_is_in_memory(CXType pointer, const char *space)
{
    char *spelling = c_string(clang_getTypeSpelling(type_item(pointer)));
    bool is = strstr(spelling, space);
    free(spelling);
    return is;
}
