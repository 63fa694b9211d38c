#include "tests/gpu/devices.h"

#include "worker/gpu/units.h"

struct test_device test_device_find(const char *backend)
{
    const char *wanted = getenv("TUNE_TEST_DEVICE");
    struct test_device found = {.ops = gpu_driver_find(backend)};
    struct gpu_units units;
    units_find(found.ops, NULL, &units);
    for (size_t i = 0; !found.option && i < units.count; i++) {
        char *kind = device_kind(&units.items[i].device);
        if (wanted ? device_kind_matches(kind, wanted) : !units.items[i].is_processor) {
            struct text option = {0};
            text_add(&option, "--device ");
            text_add_shell_word(&option, kind);
            found.option = text_take(&option);
            found.unit = units.items[i];
            found.unit.device = device_copy(&units.items[i].device);
            found.unit.lock_name = NULL;
        }
        free(kind);
    }
    found.absence = xformat("a GPU for %s: %s", backend,
                            units.absence ? units.absence : "there are only other devices");
    units_clear(&units);
    return found;
}
