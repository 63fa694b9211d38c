// The names of bools, complex numbers and vectors.
#include <ctype.h>
#include <strings.h>

#include "space/spec/element.h"
#include "space/spec/types.h"

enum {
    MOST_LANES = 64
};

// Each comes to a name that the rules below read.
static const struct {
    const char *alias;
    const char *name;
} aliases[] = {
    {"_Bool", "bool"},
    {"bool_", "bool"},
    {"complex64", "complex float"},
    {"complex128", "complex double"},
    {"cuComplex", "complex float"},
    {"cuFloatComplex", "complex float"},
    {"cuDoubleComplex", "complex double"},
    {"__m128", "floatx4"},
    {"__m128d", "doublex2"},
    {"__m128i", "int32x4"},
    {"__m256", "floatx8"},
    {"__m256d", "doublex4"},
    {"__m256i", "int32x8"},
    {"__m512", "floatx16"},
    {"__m512d", "doublex8"},
    {"__m512i", "int32x16"},
};

static void set(struct type_layout *out, enum type_kind kind, enum element_type type, size_t length)
{
    size_t size = element_infos[type].size;
    *out = (struct type_layout){kind, .size = length * size, .align = size};
    *ARRAY_PUSH(out->members, out->member_count) =
        (struct type_member){xstrdup(""), type, kind == TYPE_BOOL, .length = length};
}

static bool is_element(const char *name, size_t length, enum element_type *out)
{
    char *word = xstrndup(name, length);
    bool found = element_parse(word, out, &(struct error){0});
    free(word);
    return found;
}

// "float complex", "_Complex double" or "std::complex<float>".
static bool parse_complex(const char *name, struct type_layout *out)
{
    struct strings words = {0};
    strings_split(&words, name + (text_starts_with(name, "std::") ? 5 : 0), " <>");
    enum element_type type = ELEMENT_INT8;
    for (size_t i = 0; words.count == 2 && i < 2; i++) {
        const char *word = words.items[i] + (*words.items[i] == '_');
        if (strcasecmp(word, "complex") == 0) {
            is_element(words.items[1 - i], strlen(words.items[1 - i]), &type);
        }
    }
    strings_clear(&words);
    if (type != ELEMENT_FLOAT && type != ELEMENT_DOUBLE) {
        return false;
    }
    set(out, TYPE_COMPLEX, type, 2);
    out->name = xformat("complex%zu", 8 * out->size);
    out->c_type = xformat("%s _Complex", element_infos[type].c_type);
    return true;
}

// "floatx4", "int32x8_t" or "uchar16". Before an `x`, the element's name may end in a digit.
static bool parse_vector(const char *name, bool is_cuda, struct type_layout *out)
{
    size_t digits = strlen(name) - (text_ends_with(name, "_t") ? 2 : 0);
    while (digits > 0 && isdigit((unsigned char)name[digits - 1])) {
        digits--;
    }
    size_t lanes = strtoul(name + digits, NULL, 10);
    bool has_x = digits > 0 && name[digits - 1] == 'x';
    enum element_type type;
    if (lanes < 2 || lanes > (has_x ? MOST_LANES : 16) || (lanes != 3 && lanes & (lanes - 1)) ||
        !is_element(name, digits - has_x, &type)) {
        return false;
    }
    const struct element_info *info = &element_infos[type];
    set(out, TYPE_VECTOR, type, lanes);
    out->name = xformat("%sx%zu", info->name, lanes);
    if (lanes == 3 && is_cuda) {
        out->c_type = xformat("struct { %s tune_lanes[3]; }", info->c_type);
        return true;
    }
    out->size += lanes == 3 ? info->size : 0;
    out->align = is_cuda && out->size > 16 ? 16 : out->size;
    out->c_type = xformat("%s __attribute__((__vector_size__(%zu)))", info->c_type, out->size);
    return true;
}

bool type_parse(const char *name, bool is_cuda, struct type_layout *out, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        name = strcasecmp(name, aliases[i].alias) == 0 ? aliases[i].name : name;
    }
    enum element_type type = ELEMENT_UINT8;
    bool is_bool = strcasecmp(name, "bool") == 0;
    if (is_bool || element_parse(name, &type, err)) {
        set(out, is_bool ? TYPE_BOOL : TYPE_NUMBER, type, 1);
        out->name = xstrdup(is_bool ? "bool" : element_infos[type].name);
        out->c_type = xstrdup(is_bool ? "bool" : element_infos[type].c_type);
        return true;
    }
    if (parse_complex(name, out) || parse_vector(name, is_cuda, out)) {
        return true;
    }
    if (!strchr(name, '*') && !text_starts_with(name, "const ")) {
        error_append(err, "\nThere are also bool, complex64, complex128 and vectors such as "
                          "floatx4. A struct needs its \"fields\"");
    }
    return false;
}
