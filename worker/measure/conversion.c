#include "worker/measure/conversion.h"

#include "schema/records/elements.h"

// An integer that goes to another type is of at most 32 bits on one side, but is read exactly.
static struct arg_value load(enum element_type type, const void *data, size_t index)
{
    if (type == ELEMENT_INT64 || type == ELEMENT_UINT64) {
        return (struct arg_value){.integer = ((const int64_t *)data)[index]};
    }
    double value = element_load(type, data, index);
    return element_infos[type].is_real ? (struct arg_value){.real = value}
                                       : (struct arg_value){.integer = (int64_t)value};
}

static void convert(enum element_type from, const void *in, enum element_type to, void *out,
                    size_t count)
{
    if (from == ELEMENT_DOUBLE && to == ELEMENT_FLOAT) { // The usual pair, which vectorises.
        for (size_t i = 0; i < count; i++) {
            ((float *)out)[i] = (float)((const double *)in)[i];
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        element_store(to, out, i, load(from, in, i));
    }
}

void conversion_send(const struct workload_arg *arg, const void *kept, enum element_type type,
                     void *out)
{
    convert(arg->type, kept, type, out, arg->count);
}

void conversion_receive(const struct workload_arg *arg, void *kept, enum element_type type,
                        const void *got)
{
    size_t size = element_infos[type].size;
    unsigned char *sent = xcalloc(arg->count + 1, size);
    conversion_send(arg, kept, type, sent);
    for (size_t i = 0; i < arg->count; i++) {
        bool differs = false;
        for (size_t at = i * size; at < (i + 1) * size; at++) {
            differs |= sent[at] != ((const unsigned char *)got)[at];
        }
        if (differs) {
            element_store(arg->type, kept, i, load(type, got, i));
        }
    }
    free(sent);
}
