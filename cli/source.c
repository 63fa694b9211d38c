#include "cli/source.h"

const char *source_path(const struct arguments *args)
{
    const char *from_environment = getenv("TUNE_DB");
    return arguments_text(args, "db",
                          from_environment && *from_environment ? from_environment : "tune.db");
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
