#include "base/companion.h"

#include "base/file.h"
#include "base/process.h"

enum {
    LONGEST_S = 120,
    LARGEST_ANSWER = 256 << 20,
};

char *companion_path(const char *name)
{
    char *folder = process_own_folder();
    char *path = path_join(folder, name);
    if (!file_exists(path)) {
        xstrset(&path, name);
    }
    free(folder);
    return path;
}

static bool check_ending(const char *name, const struct process_result *result, struct error *err)
{
    if (result->timed_out) {
        return error_failed(err, "%s gave no answer in %d s", name, LONGEST_S);
    }
    if (result->signal) {
        return error_failed(err, "%s ended on signal %d (%s)", name, result->signal,
                            strsignal(result->signal));
    }
    const struct text *said = &result->errors;
    return result->exit_status == 0 ||
           error_input(err, "%.*s", (int)said->length - text_ends_with(said->data, "\n"),
                       said->data);
}

cJSON *companion_ask(const struct strings *words, const char *folder, const char *input,
                     struct error *err)
{
    const char *name = words->items[0];
    struct strings argv = {0};
    strings_add_owned(&argv, companion_path(name));
    strings_add_all(&argv, &(struct strings){words->items + 1, words->count - 1});
    const struct process_options options = {.argv = argv.items,
                                            .folder = folder,
                                            .input = input,
                                            .output_limit = LARGEST_ANSWER,
                                            .timeout_s = LONGEST_S};
    struct process_result result;
    cJSON *answer = NULL;
    if (process_run(&options, &result, err) && check_ending(name, &result, err) &&
        !(answer = json_parse(result.output.data, result.output.length, err))) {
        error_prefix(err, "read what %s printed", name);
    }
    process_result_clear(&result);
    strings_clear(&argv);
    return answer;
}
