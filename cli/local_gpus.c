#include "cli/local_gpus.h"

#include "base/file.h"
#include "base/process.h"

// In the listing, a device's kind is the line before that of its back end.
static void add_kinds(const char *worker, const char *backend, const struct strings *patterns,
                      struct strings *out)
{
    const struct process_options options = {.argv = (char *[]){(char *)worker, "--devices", NULL}};
    struct process_result result;
    char *rest = process_run(&options, &result, &(struct error){0}) ? result.output.data : NULL;
    char *mark = xformat("  back end: %s", backend);
    for (const char *before = "", *line; (line = strsep(&rest, "\n")); before = line) {
        if (strcmp(line, mark) == 0 && device_kind_is_wanted(before, patterns)) {
            strings_add(out, before);
        }
    }
    free(mark);
    process_result_clear(&result);
}

void local_gpus_wanted(const char *worker, const struct submission *submission, struct strings *out)
{
    const struct strings *patterns = &submission->request.devices;
    struct strings asked = {0};
    for (size_t i = 0; patterns->count > 0 && i < submission->spec_count; i++) {
        const struct spec *spec = submission->specs[i];
        if (spec_is_for_gpu(spec) && !strings_contain(&asked, spec->language)) {
            strings_add(&asked, spec->language);
            add_kinds(worker, spec->language, patterns, out);
        }
    }
    strings_clear(&asked);
}

bool local_gpu_is_present(const char *backend, const char *kind)
{
    char *self = realpath("/proc/self/exe", NULL);
    char *folder = path_folder(self ? self : "");
    char *worker = path_join(folder, "tune-worker");
    struct strings kinds = {0};
    add_kinds(worker, backend, &(struct strings){0}, &kinds);
    bool present = strings_contain(&kinds, kind);
    strings_clear(&kinds);
    free(worker);
    free(folder);
    free(self);
    return present;
}
