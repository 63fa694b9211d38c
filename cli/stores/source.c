#include "cli/stores/source.h"

#include "client/client.h"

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

static struct store *open_store(const struct arguments *args, char *const *kernels,
                                size_t kernel_count, bool for_lookup, struct error *err)
{
    const struct client_options options = {arguments_text(args, "join", NULL),
                                           .store = source_path(args)};
    struct client *client =
        arguments_exclude(args, "db", "join", err) ? client_new(&options, err) : NULL;
    struct store *store =
        client ? client_open_store(client, kernels, kernel_count, for_lookup, err) : NULL;
    client_free(client);
    return store;
}

struct store *source_open(const struct arguments *args, char *const *kernels, size_t kernel_count,
                          struct error *err)
{
    return open_store(args, kernels, kernel_count, false, err);
}

struct store *source_open_for_lookup(const struct arguments *args, char *const *kernels,
                                     size_t kernel_count, struct error *err)
{
    return open_store(args, kernels, kernel_count, true, err);
}

void source_suggest_list(const struct arguments *args, struct error *err)
{
    char *option = source_option(args);
    error_append(err, "\nTo see what the store holds: tune list%s", option);
    free(option);
}
