// Gives back an AutoTVM log's lines as they came.
#include "results/formats/writer.h"

static void *open_log(FILE *out)
{
    return out;
}

static void write_line(void *out, const struct exported_result *result)
{
    fprintf(out, "%s\n", result->trial->record);
}

static void close_log(void *out)
{
    (void)out;
}

const struct writer_ops writer_autotvm = {
    .name = "autotvm",
    .only_from = &format_autotvm,
    .open = open_log,
    .write = write_line,
    .close = close_log,
};
