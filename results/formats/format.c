#include "results/formats/format.h"

const struct format *const formats[] = {&format_autotvm, &format_kernel_tuner, &format_t4, NULL};

bool format_decode(const struct format *format, const struct header *header,
                   const struct slice *json, struct entry *entry, struct error *err)
{
    entry_begin(entry, json);
    entry->objective = xstrdup(header->objective.name);
    if (json->kind != SLICE_OBJECT) {
        return error_input(err, "expected a result, which is a JSON object");
    }
    return format->decode(header, entry, err) && entry_finish(entry, err);
}

char *format_name_of(const struct slice *slice)
{
    char *name = slice_text(slice);
    if (name && !name[strspn(name, " \t")]) {
        free(name);
        return NULL;
    }
    return name;
}

char *format_objective_of(const struct slice *slice)
{
    const struct slice *first = slice_is(slice, SLICE_ARRAY) ? slice_element(slice, 0) : slice;
    return slice_says(first, "time") || slice_says(first, "TotalDuration") ? NULL
                                                                           : format_name_of(first);
}
