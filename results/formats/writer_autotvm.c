// Gives back an AutoTVM log's lines as they came.
#include "results/formats/writer.h"

static void write_line(void *state, const struct exported_result *result, struct text *out)
{
    (void)state;
    text_format(out, "%s\n", result->trial->record);
}

const struct writer_ops writer_autotvm = {
    .name = "autotvm",
    .only_from = &format_autotvm,
    .write = write_line,
};
