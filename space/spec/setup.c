#include "space/spec/setup.h"

#include "space/spec/values.h"

bool setup_read(struct spec *spec, const struct json *root, struct error *err)
{
    static const char *const keys[] = {"call", "source", NULL};
    struct json setup = json_member(root, "setup");
    if (!cJSON_IsObject(setup.item)) {
        return value_text(root, "setup", &spec->setup, err);
    }
    struct json calls = json_member(&setup, "call");
    struct json sources = json_member(&setup, "source");
    if (!json_expect_object(&setup, keys, err) || !json_require(&calls, err) ||
        !json_get_strings(&calls, &spec->setup_calls, err) ||
        !json_get_strings(&sources, &spec->setup_sources, err)) {
        return false;
    }
    if (!spec->setup_calls.count || !spec->sources.count ||
        strcmp(spec_language_of(spec->sources.items[0]), "c") != 0) {
        return json_error(&calls, err, "this needs a call, and a first source that is C");
    }
    spec->setup = xstrdup(spec->sources.items[0]);
    return true;
}
