#include "space/spec/secrets.h"

#include "base/mask.h"

static const char *const private_keys[] = {"env", "run", "build", "check", "reset", "generate"};

// Puts each of the fixed parts around a "{KNOB}" on a line, so that it is masked by itself.
static char *split_at_knobs(const char *variable)
{
    struct text lines = {0};
    for (const char *at = variable; *at;) {
        const char *end = *at == '{' ? strchr(at, '}') : NULL;
        char *name = end ? xstrndup(at + 1, end - at - 1) : NULL;
        bool is_knob = name && text_is_identifier(name);
        text_add_bytes(&lines, is_knob ? "\n" : at, 1);
        at = is_knob ? end + 1 : at + 1;
        free(name);
    }
    return text_take(&lines);
}

static void list_values(const struct spec *spec, struct strings *out)
{
    const struct spec_command *command = spec->command;
    mask_list_arguments(&spec->generate, out);
    if (command) {
        strings_add_all(out, &command->environment);
        const struct strings *programs[] = {&command->build, &command->run, &command->check,
                                            &command->reset};
        for (size_t i = 0; i < COUNT_OF(programs); i++) {
            mask_list_arguments(programs[i], out);
        }
    }
    for (size_t i = 0; i < out->count; i++) {
        char *lines = split_at_knobs(out->items[i]);
        free(out->items[i]);
        out->items[i] = lines;
    }
}

void spec_mask(const struct spec *spec, char **message)
{
    struct strings values = {0};
    if (spec && *message) {
        list_values(spec, &values);
    }
    mask_environment(message, &values);
    strings_clear(&values);
}

char *spec_public_document(const char *document)
{
    struct error ignored;
    cJSON *root = document ? json_parse(document, strlen(document), &ignored) : NULL;
    if (!root) {
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(private_keys); i++) {
        cJSON_DeleteItemFromObjectCaseSensitive(root, private_keys[i]);
    }
    struct text text = {0};
    json_write(&text, root);
    cJSON_Delete(root);
    return text_take(&text);
}
