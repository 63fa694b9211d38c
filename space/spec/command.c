#include "space/spec/command.h"

#include "base/file.h"
#include "space/spec/makefile.h"
#include "space/spec/spec.h"
#include "space/spec/values.h"

static const char *const command_keys[] = {"run", "reset", "checksum", "board", NULL};
static const char *const build_keys[] = {"build",   "env",         "templates",
                                         "outputs", "incremental", NULL};

static const char *const kernel_keys[] = {
    "entry", "flags", "libraries", "generate", "args", "reference", "setup", "cache", NULL,
};

static bool read_argv(const struct json *root, const char *key, struct strings *out,
                      struct error *err)
{
    struct json value = json_member(root, key);
    return value_words(root, key, out, err) &&
           (!value.item || (out->count && *out->items[0]) ||
            json_error(&value, err, "expected a program and its arguments"));
}

static bool read_environment(struct spec_command *command, const struct json *root,
                             struct error *err)
{
    struct json object = json_member(root, "env");
    if (!json_expect_object(&object, NULL, err)) {
        return false;
    }
    JSON_EACH(value, &object) {
        const struct short_text number = number_text(cJSON_GetNumberValue(value.item));
        const char *text = number.text;
        if (!*value.key || strchr(value.key, '=')) {
            return json_error(&value, err, "this cannot be the name of a variable");
        }
        if (!cJSON_IsNumber(value.item) && !json_get_text(&value, &text, err)) {
            return false;
        }
        strings_add_owned(&command->environment, xformat("%s=%s", value.key, text));
    }
    return true;
}

static bool read_templates(struct spec_command *command, const struct json *root, struct error *err)
{
    struct json object = json_member(root, "templates");
    if (!json_expect_object(&object, NULL, err)) {
        return false;
    }
    JSON_EACH(value, &object) {
        const char *source = "";
        if (!json_get_text(&value, &source, err)) {
            return false;
        }
        if (!path_stays_inside(value.key)) {
            return json_error(&value, err, "expected a file inside the trial's folder");
        }
        strings_add(&command->rendered, value.key);
        strings_add(&command->templates, source);
    }
    return true;
}

static bool read_outputs(struct spec_command *command, const struct json *root, struct error *err)
{
    bool ok = value_strings(root, "outputs", &command->outputs, err);
    for (size_t i = 0; ok && i < command->outputs.count; i++) {
        ok = path_stays_inside(command->outputs.items[i]) ||
             error_input(err, "outputs[%zu]: expected a path inside the trial's folder", i);
    }
    return ok;
}

static bool read_checksum(struct spec_command *command, const struct json *root, struct error *err)
{
    static const char *const keys[] = {"name", "pattern", "expected", NULL};
    struct json checksum = json_member(root, "checksum");
    return reading_read(&checksum, keys, &command->checksum, err) &&
           value_text(&checksum, "expected", &command->expected, err);
}

bool spec_find_board(struct spec *spec, struct error *err)
{
    struct spec_command *command = spec->command;
    if (!command || cJSON_GetObjectItemCaseSensitive(spec->document, "board")) {
        return true;
    }
    struct makefile makefile = {0};
    bool ok = makefile_read(&makefile, spec->folder, &command->build, "BOARD", err);
    if (ok && makefile.value) {
        const char *name = makefile.value + strspn(makefile.value, "\"'");
        command->board = xstrndup(name, strcspn(name, "\"'"));
        strings_add_all(&command->board_files, &makefile.files);
        ok = *command->board ? device_check_board(command->board, err)
                             : error_input(err, "the Makefile's BOARD is empty");
    }
    if (!ok) {
        error_append(err, "; set \"board\" to the board's name, or to false");
    }
    cJSON_AddItemToObject(spec->document, "board",
                          command->board ? cJSON_CreateString(command->board)
                                         : cJSON_CreateFalse());
    makefile_clear(&makefile);
    return ok || error_wrap(err, "%s", spec->path);
}

static bool read_board(struct spec *spec, const struct json *root, struct error *err)
{
    struct json value = json_member(root, "board");
    char **board = &spec->command->board;
    return (cJSON_IsFalse(value.item) || value_text(root, "board", board, err)) &&
           (!*board || device_check_board(*board, err));
}

static bool read_build(struct spec_command *steps, const struct json *root, struct error *err)
{
    struct json incremental = json_member(root, "incremental");
    return read_argv(root, "build", &steps->build, err) && read_environment(steps, root, err) &&
           read_templates(steps, root, err) && read_outputs(steps, root, err) &&
           json_get_bool(&incremental, &steps->is_incremental, err) &&
           (!steps->is_incremental || steps->outputs.count ||
            json_error(&incremental, err,
                       "this needs \"outputs\", since earlier builds leave files behind"));
}

// A spec that others may read has lost its "build", and still has its "outputs".
static bool read_kernel_build(struct spec *spec, const struct json *root, struct error *err)
{
    if (spec_backend(spec)->id != BACKEND_CPU) {
        return value_refuse_keys(root, build_keys,
                                 "this is for a command, or a kernel for a processor", err);
    }
    if (!json_member(root, "build").item && !json_member(root, "outputs").item) {
        return value_refuse_keys(root, build_keys,
                                 "this needs a \"build\", or \"language\": \"command\"", err);
    }
    struct spec_command *steps = spec->steps = xcalloc(1, sizeof *steps);
    bool ok = read_build(steps, root, err) &&
              (steps->outputs.count ||
               error_input(err, "build: list in \"outputs\" the objects or archives that it makes, "
                                "or to tune a program set \"language\": \"command\""));
    for (size_t i = 0; ok && i < steps->outputs.count; i++) {
        ok = text_ends_with(steps->outputs.items[i], ".o") ||
             text_ends_with(steps->outputs.items[i], ".a") ||
             error_input(err, "outputs[%zu]: expected an object (.o) or a static library (.a)", i);
    }
    return ok;
}

bool command_read(struct spec *spec, const struct json *root, struct error *err)
{
    if (spec_backend(spec)->id != BACKEND_COMMAND) {
        return value_refuse_keys(root, command_keys, "this needs \"language\": \"command\"", err) &&
               value_text(root, "check", &spec->check, err) && read_kernel_build(spec, root, err);
    }
    struct spec_command *command = spec->command = spec->steps = xcalloc(1, sizeof *command);
    return value_refuse_keys(root, kernel_keys,
                             "this is for a kernel, and a command has no use for it", err) &&
           read_argv(root, "run", &command->run, err) && read_build(command, root, err) &&
           read_argv(root, "check", &command->check, err) &&
           read_argv(root, "reset", &command->reset, err) && read_checksum(command, root, err) &&
           read_board(spec, root, err);
}

bool command_mentions(const struct spec *spec, const char *templates, const char *name)
{
    if (!spec->steps) {
        return false;
    }
    struct text uses = {0};
    json_write(&uses, spec->document);
    text_add(&uses, templates ? templates : "");
    char *whole = xformat("{%s}", name);
    char *part = xformat("{%s_", name);
    bool mentions = strstr(uses.data, whole) || strstr(uses.data, part);
    free(whole);
    free(part);
    text_clear(&uses);
    return mentions;
}

void command_free(struct spec_command *command)
{
    if (!command) {
        return;
    }
    struct strings *lists[] = {&command->build,    &command->run,         &command->check,
                               &command->reset,    &command->environment, &command->templates,
                               &command->rendered, &command->outputs,     &command->board_files};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        strings_clear(lists[i]);
    }
    reading_clear(&command->checksum);
    free(command->expected);
    free(command->board);
    free(command);
}

const char *spec_board(const struct spec *spec)
{
    return spec->command ? spec->command->board : NULL;
}
