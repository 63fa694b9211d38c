#include "results/formats/original.h"

#include "results/formats/t4.h"

bool original_read(struct original *original, const struct task_record *task,
                   const struct trial_record *trial, struct error *err)
{
    const struct format *const *format = formats;
    while (*format && strcmp((*format)->name, task->origin) != 0) {
        format++;
    }
    const char *stop;
    if (!*format || !trial->record || !slices_scan(&original->slices, trial->record, &stop)) {
        return error_failed(err, "a result of '%s' that was imported from %s cannot be read",
                            task->kernel, task->origin);
    }
    struct header header = {
        .unit = UNIT_MILLISECONDS, .objective = task->objective, .goal_stated = true};
    header.unit_stated = task->details && t4_unit_parse(task->details, &header.unit);
    original->format = *format;
    return format_decode(*format, &header, original->slices.items, &original->entry, err);
}

void original_clear(struct original *original)
{
    entry_clear(&original->entry);
    slices_clear(&original->slices);
}
