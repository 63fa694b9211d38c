#include "cli/answers/query_options.h"

#include "cli/console.h"
#include "cli/kernel_options.h"
#include "cli/stores/source.h"
#include "cli/terminal.h"

static struct store *open_store(const void *args, const char *kernel, struct error *err)
{
    return source_open_for_lookup(args, (char *const *)&kernel, 1, err);
}

static void print_note(const void *args, const char *note)
{
    (void)args;
    terminal_say(stderr, "note: %s\n", note);
}

struct query_options query_options_of(const struct arguments *args, enum lookup_reach reach)
{
    reach = arguments_has(args, "nearest") ? LOOKUP_NEAREST : reach;
    return (struct query_options){
        .kernel = args->operands.items[0],
        .source = kernel_options(args),
        .shapes = arguments_list(args, "shape"),
        .device = arguments_text(args, "device", NULL),
        .reach = arguments_has(args, "exact") ? LOOKUP_EXACT : reach,
        .limits = arguments_list(args, "limit"),
        .store_path = arguments_has(args, "join") ? NULL : source_path(args),
        .store_hint = source_option(args),
        .open_store = open_store,
        .note = print_note,
        .context = args,
    };
}

bool query_read(struct query *out, struct query_options options, const struct arguments *args,
                struct error *err)
{
    *out = (struct query){.options = options};
    return arguments_exclude(args, "exact", "nearest", err) && query_prepare(out, err);
}

bool with_handover_of(struct query_options query, const struct arguments *args,
                      bool (*run)(struct handover *handover, const struct arguments *args,
                                  struct error *err),
                      struct error *err)
{
    const struct handover_options options = {
        .compiler = arguments_text(args, "compiler", NULL),
        .target = arguments_text(args, "target", NULL),
        .compiles = arguments_has(args, "object"),
        .carries_over = !arguments_has(args, "cflags"),
        .strict = arguments_has(args, "strict"),
    };
    struct console console = {.mode = CONSOLE_QUIET};
    struct handover handover = {.options = options};
    bool ok = query_read(&handover.query, query, args, err) &&
              console_open(&console, NULL, NULL, err) &&
              handover_prepare(&handover, console.client, err) && run(&handover, args, err);
    client_free(console.client);
    handover_clear(&handover);
    return ok;
}

bool with_handover(const struct arguments *args,
                   bool (*run)(struct handover *handover, const struct arguments *args,
                               struct error *err),
                   struct error *err)
{
    return with_handover_of(query_options_of(args, LOOKUP_SAME_SHAPE), args, run, err);
}
