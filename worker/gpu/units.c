#include "worker/gpu/units.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/machine/cpu.h"
#include "schema/wire/records.h"
#include "worker/measure/group_fork.h"
#include "worker/measure/mail.h"

enum {
    PATIENCE_S = 60
};

#define OWNER struct gpu_unit
static const struct record_field unit_record[] = {
    RECORD(device, device_record), FIELD(index), FIELD(lock_name), FIELD(is_processor), {0},
};
#undef OWNER

#define OWNER struct gpu_units
static const struct record_field units_record[] = {
    RECORD_LIST(items, count, unit_record),
    FIELD(absence),
    {0},
};
#undef OWNER

// Some runtimes print on their way up.
static _Noreturn void report_units(const struct gpu_ops *ops, const char *label, int socket)
{
    alarm(PATIENCE_S);
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    struct error err;
    struct gpu_units units = {0};
    if (!ops->list(&units, &err)) {
        units = (struct gpu_units){.absence = err.message};
    }
    for (size_t i = 0; i < units.count; i++) {
        struct device *device = &units.items[i].device;
        units.items[i].index = i;
        device->backend = xstrdup(ops->backend);
        device->abi = xstrdup(cpu_abi());
        device->label = xstrdup(label);
    }
    struct text text = {0};
    record_write(units_record, &units, &text);
    mail_send(socket, MESSAGE_REPORT, text.data, text.length, -1);
    _exit(0);
}

void units_find(const struct gpu_ops *ops, const char *label, struct gpu_units *out)
{
    *out = (struct gpu_units){0};
    struct process probe = {0};
    int ends[2] = {-1, -1};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 && group_fork(&probe) == 0) {
        report_units(ops, label, ends[1]);
    }
    close(ends[1]);
    struct message message;
    struct error err;
    if (!mail_receive(ends[0], &message) ||
        !record_parse(units_record, message.body.data, message.body.length, out, &err)) {
        units_clear(out);
        out->absence = xstrdup("the driver crashed or hung when it was asked for its devices");
    }
    text_clear(&message.body);
    close(ends[0]);
    process_stop(&probe);
}

void units_clear(struct gpu_units *units)
{
    record_free(units_record, units);
    *units = (struct gpu_units){0};
}

static bool is_wanted(const struct gpu_unit *unit, const char *kind,
                      const struct unit_wishes *wishes)
{
    return device_kind_is_wanted(kind, wishes->kinds) &&
           (wishes->index < 0 || (uint64_t)wishes->index == unit->index);
}

bool units_choose(struct gpu_units *units, const char *backend, const struct unit_wishes *wishes,
                  struct error *err)
{
    if (units->count == 0) {
        return error_failed(err, "this machine has no %s device: %s", backend, units->absence);
    }
    struct strings kinds = {0};
    for (size_t i = 0; i < units->count;) {
        char *kind = device_kind(&units->items[i].device);
        strings_add_unique(&kinds, kind);
        if (is_wanted(&units->items[i], kind, wishes)) {
            i++;
        } else {
            record_free(unit_record, &units->items[i]);
            ARRAY_REMOVE(units->items, units->count, i);
        }
        free(kind);
    }
    bool is_clear = kinds.count == 1 || wishes->kinds->count > 0 || wishes->index >= 0;
    char *names = strings_join(&kinds, "\n  ");
    bool ok = (units->count > 0 && is_clear) ||
              error_input(err, "%schoose with --device among these kinds of device:\n  %s",
                          units->count ? "" : "none matches; ", names);
    free(names);
    strings_clear(&kinds);
    return ok;
}

void units_print(const struct gpu_units *units, const char *backend)
{
    if (units->count == 0) {
        printf("no %s device: %s\n", backend, units->absence);
    }
    for (const struct gpu_unit *unit = units->items; unit < units->items + units->count; unit++) {
        const struct device *device = &unit->device;
        char *kind = device_kind(device);
        printf("%s\n  back end: %s\n  index: %" PRIu64 "\n  platform: %s\n  driver: %s\n", kind,
               backend, unit->index, device->features, device->driver);
        for (size_t i = 0; i < device->limit_count; i++) {
            printf("  %s: %" PRId64 "\n", device_limit_names[i], device->limits[i]);
        }
        free(kind);
    }
}
