#include "space/spec/secrets.h"

#include "base/mask.h"
#include "space/spec/values.h"

static const char *const program_keys[] = {"run", "build", "check", "reset", "generate"};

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

static void list_values(const cJSON *document, struct strings *out)
{
    const struct json root = json_root(document);
    const cJSON *variable;
    cJSON_ArrayForEach(variable, cJSON_GetObjectItemCaseSensitive(document, "env")) {
        const struct short_text number = number_text(cJSON_GetNumberValue(variable));
        strings_format(out, "%s=%s", variable->string ? variable->string : "",
                       cJSON_IsString(variable) ? variable->valuestring : number.text);
    }
    for (size_t i = 0; i < COUNT_OF(program_keys); i++) {
        struct strings argv = {0};
        value_words(&root, program_keys[i], &argv, &(struct error){0});
        mask_list_arguments(&argv, out);
        strings_clear(&argv);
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
        list_values(spec->document, &values);
    }
    mask_environment(message, &values);
    strings_clear(&values);
}

void redaction_set(struct redaction *redaction, const char *document)
{
    if (document && redaction->document && strcmp(document, redaction->document) == 0) {
        return;
    }
    redaction_clear(redaction);
    cJSON *root = document ? json_parse(document, strlen(document), &(struct error){0}) : NULL;
    if (!root) {
        return;
    }
    list_values(root, &redaction->values);
    cJSON_DeleteItemFromObjectCaseSensitive(root, "env");
    for (size_t i = 0; i < COUNT_OF(program_keys); i++) {
        cJSON_DeleteItemFromObjectCaseSensitive(root, program_keys[i]);
    }
    struct text text = {0};
    json_write(&text, root);
    cJSON_Delete(root);
    redaction->document = xstrdup(document);
    redaction->public_document = text_take(&text);
}

char *redaction_mask(struct redaction *redaction, const char *message)
{
    xstrset(&redaction->message, message);
    mask_environment(&redaction->message, &redaction->values);
    return redaction->message;
}

void redaction_clear(struct redaction *redaction)
{
    free(redaction->document);
    free(redaction->public_document);
    free(redaction->message);
    strings_clear(&redaction->values);
    *redaction = (struct redaction){0};
}
