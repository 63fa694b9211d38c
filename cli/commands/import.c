#include "cli/command.h"
#include "cli/stores/source.h"
#include "cli/terminal.h"
#include "results/formats/importer.h"
#include "schema/records/shape.h"

struct import {
    const char *store_path;
    struct store *store; // Opened for the first file that is recognised.
    struct subject chosen;
    const char *objective; // May be null.
    struct import_counts total;
};

static bool read_choices(struct subject *chosen, const struct arguments *args, struct error *err)
{
    chosen->kernel = xstrdup(arguments_text(args, "kernel", NULL));
    chosen->device = xstrdup(arguments_text(args, "device", NULL));
    if ((chosen->kernel && !*chosen->kernel) || (chosen->device && !*chosen->device)) {
        return error_input(err, "--kernel and --device need a name");
    }
    struct shape shape = {0};
    const char *text = arguments_text(args, "shape", NULL);
    bool ok = !text || shape_parse(&shape, text, err);
    chosen->shape = text ? shape_json(&shape) : NULL;
    shape_clear(&shape);
    return ok;
}

// A log names a kernel and a device on every line, and so has none to report.
static void report_names(const char *path, const struct reader *reader,
                         const struct subject *chosen, const struct subject *guessed)
{
    if (!reader->header.json) {
        return;
    }
    struct subject subject = *chosen;
    subject_fill(&subject, &reader->header.subject);
    const char *kernel_hint = subject.kernel ? "" : " (from the file's name; --kernel sets it)";
    const char *device_hint = subject.device ? "" : " (from the file's name; --device sets it)";
    subject_fill(&subject, guessed);
    terminal_say(stderr, "%s: kernel '%s'%s, device '%s'%s\n", path, subject.kernel, kernel_hint,
                 subject.device, device_hint);
}

static void report_file(const char *path, const struct reader *reader,
                        const struct import_counts *counts)
{
    for (size_t i = 0; i < reader->remarks.count; i++) {
        terminal_say(stderr, "%s: %s\n", path, reader->remarks.items[i]);
    }
    terminal_say(stderr, "%s: %s, %zu new of %zu\n", path, reader->format->title, counts->imported,
                 counts->imported + counts->duplicates);
}

static bool import_file(struct import *import, const char *path, struct error *err)
{
    struct reader *reader = reader_open(path, err);
    if (reader && import->objective) {
        reader_choose_objective(reader, import->objective);
    }
    if (reader && !import->store) {
        import->store = store_open(import->store_path, STORE_WRITE, err);
    }
    struct subject guessed = subject_from_path(path);
    struct import_counts counts;
    bool ok = reader && import->store &&
              import_results(import->store, reader, &import->chosen, &guessed, &counts, err);
    if (ok) {
        report_names(path, reader, &import->chosen, &guessed);
        report_file(path, reader, &counts);
        import->total.imported += counts.imported;
        import->total.duplicates += counts.duplicates;
        import->total.skipped += counts.skipped;
    }
    subject_clear(&guessed);
    reader_close(reader);
    return ok;
}

static void print_total(const struct import_counts *total, bool as_json)
{
    printf(as_json ? "{\"imported\":%zu,\"duplicates\":%zu,\"skipped\":%zu}\n"
                   : "imported %zu, duplicates %zu, skipped %zu\n",
           total->imported, total->duplicates, total->skipped);
}

// A bad file does not keep the others out. The last error is left for the caller to print.
static bool import_files(struct import *import, const struct arguments *args, struct error *err)
{
    const struct strings *paths = &args->operands;
    size_t refused = 0;
    for (size_t i = 0; i < paths->count; i++) {
        struct error refusal;
        if (import_file(import, paths->items[i], &refusal)) {
            continue;
        }
        if (refused++) {
            terminal_say(stderr, "tune import: %s\n", err->message);
        }
        error_set(err, refusal.kind, "%s: %s; nothing was imported from it", paths->items[i],
                  refusal.message);
    }
    if (refused < paths->count) {
        print_total(&import->total, arguments_has(args, "json"));
    }
    return !refused;
}

static bool run(const struct arguments *args, struct error *err)
{
    struct import import = {.store_path = source_path(args),
                            .objective = arguments_text(args, "objective", NULL)};
    bool ok = read_choices(&import.chosen, args, err) && import_files(&import, args, err);
    store_close(import.store);
    subject_clear(&import.chosen);
    return ok;
}

const struct command command_import = {
    .name = "import",
    .group = GROUP_STORES,
    .usage =
        {
            .operands = "FILE...",
            .min_operands = 1,
            .max_operands = SIZE_MAX,
            .summary = "Add results from AutoTVM, Kernel Tuner or T4 files to a store.",
            .details =
                "Files may be plain or gzip. Each goes in whole or not at all, but a last result\n"
                "that was cut short is skipped, and so is one that the store already holds.\n"
                "Imported results answer `tune best NAME`, and guide that kernel's search.\n"
                "AutoTVM's arguments become the shape arg0_0=8,arg0_1=16..., and a cache's\n"
                "problem_size becomes size_0, size_1... A T4 file's name gives its kernel and\n"
                "device: gemm_RTX_3090_T4.json is gemm on RTX_3090. The options override these.",
            .example = "tune import cache.json.gz --kernel sgemm",
            .options =
                (const struct option[]){
                    OPTION_DB,
                    {"kernel", OPTION_TEXT, "NAME", "file the results under this kernel"},
                    {"device", OPTION_TEXT, "NAME", "file the results under this device"},
                    {"shape", OPTION_TEXT, "M=64,N=64", "file the results under this shape"},
                    {"objective", OPTION_TEXT, "[max:]NAME", "rank by this metric, or by time"},
                    OPTION_JSON,
                    {0},
                },
        },
    .run = run,
};
