#include "cli/stores/source.h"

const char *source_path(const struct arguments *args)
{
    return arguments_text(args, "db", store_default_path());
}

char *source_option(const struct arguments *args)
{
    struct text text = {0};
    const char *name = arguments_has(args, "join") ? "join" : "db";
    if (arguments_has(args, name)) {
        text_format(&text, " --%s ", name);
        text_add_shell_word(&text, arguments_text(args, name, NULL));
    }
    return text_take(&text);
}
