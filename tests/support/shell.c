#include "tests/support/shell.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/process.h"

static struct ran run(int wanted, const char *format, va_list args)
{
    char *command = NULL;
    ck_assert(vasprintf(&command, format, args) >= 0);
    until_test_ends(command);
    struct error err;
    struct process_result result;
    const struct process_options options = {.argv = (char *[]){"sh", "-c", command, NULL},
                                            .output_limit = 1 << 28};
    assert_ok(process_run(&options, &result, &err), err);
    struct ran ran = {.status = result.signal ? 128 + result.signal : result.exit_status,
                      .out = until_test_ends(text_take(&result.output)),
                      .err = until_test_ends(text_take(&result.errors))};
    ck_assert_msg(wanted < 0 || ran.status == wanted,
                  "`%s` exited with %d, not %d:\n%.3000s%.3000s", command, ran.status, wanted,
                  ran.err, ran.out);
    return ran;
}

struct ran shell(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct ran ran = run(-1, format, args);
    va_end(args);
    return ran;
}

struct ran shell_expect(int status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct ran ran = run(status, format, args);
    va_end(args);
    return ran;
}

const cJSON *json_line(const char *text, size_t line)
{
    static cJSON *trees;
    for (; line > 0 && *text; line--) {
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    struct error err;
    cJSON *tree = json_parse(text, strcspn(text, "\n"), &err);
    ck_assert_msg(tree, "%s: %.3000s", err.message, text);
    trees = trees ? trees : cJSON_CreateArray();
    cJSON_AddItemToArray(trees, tree);
    return tree;
}

const cJSON *json_at(const cJSON *root, const char *path)
{
    const cJSON *item = root;
    for (char *rest = until_test_ends(xstrdup(path)); rest;) {
        const char *step = strsep(&rest, ".");
        item = cJSON_IsArray(item) ? cJSON_GetArrayItem(item, (int)strtol(step, NULL, 10))
                                   : cJSON_GetObjectItemCaseSensitive(item, step);
        ck_assert_msg(item, "nothing at '%s' of '%s'", step, path);
    }
    return item;
}

double number_at(const cJSON *root, const char *path)
{
    const cJSON *item = json_at(root, path);
    ck_assert_msg(cJSON_IsNumber(item), "'%s' is not a number", path);
    return item->valuedouble;
}

const char *text_at(const cJSON *root, const char *path)
{
    const cJSON *item = json_at(root, path);
    ck_assert_msg(cJSON_IsString(item), "'%s' is not a string", path);
    return item->valuestring;
}

size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++) {
        count += *text == '\n';
    }
    return count;
}
