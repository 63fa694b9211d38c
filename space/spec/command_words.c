#include "space/spec/command_words.h"

#include <glob.h>

#include "base/file.h"
#include "space/spec/source_globs.h"

static const char separators[] = " \t\n=,@;&|<()'\"";

// An argument may be a file, or have files in it: "--input=a.txt", or a line for `sh -c`.
static void split_arguments(const struct strings *argv, struct strings *out)
{
    for (size_t i = 0; i < argv->count; i++) {
        strings_add(out, argv->items[i]);
        strings_split(out, strpbrk(argv->items[i], separators) ? argv->items[i] : NULL, separators);
    }
}

void command_words(const struct spec_command *command, struct strings *out)
{
    split_arguments(&command->build, out);
    split_arguments(&command->run, out);
    split_arguments(&command->check, out);
    split_arguments(&command->reset, out);
    split_arguments(&command->environment, out);
}

void command_word_matches(const struct spec *spec, const char *word, struct strings *out)
{
    if (*word == '/' || !strchr(word, '{') || strstr(word, "{TUNE_PORT}")) {
        return;
    }
    struct text pattern = {0};
    glob_add_escaped(&pattern, spec->folder, strlen(spec->folder));
    text_add(&pattern, "/");
    for (const char *at = word; *at; at += *at != '\0') {
        size_t plain = strcspn(at, "{");
        glob_add_escaped(&pattern, at, plain);
        text_add(&pattern, at[plain] ? "*" : "");
        at += plain + strcspn(at + plain, "}");
    }
    const char *name = path_name(pattern.data);
    glob_t found = {0};
    if (name[strspn(name, "*")] && glob(pattern.data, GLOB_NOSORT, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            strings_add(out, found.gl_pathv[i] + strlen(spec->folder) + 1);
        }
    }
    globfree(&found);
    text_clear(&pattern);
}

void command_knob_words(const struct spec *spec, struct strings *out)
{
    struct json root = json_root(spec->document);
    struct json knobs = json_member(&root, "knobs");
    JSON_EACH(knob, &knobs) {
        struct json values = cJSON_IsObject(knob.item) ? json_member(&knob, "values") : knob;
        JSON_EACH(value, &values) {
            if (cJSON_IsString(value.item)) {
                strings_add(out, value.item->valuestring);
            }
        }
    }
}
