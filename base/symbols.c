#include "base/symbols.h"

#include <dlfcn.h>

bool symbols_load(const char *library, const char *const *names, void *table, struct error *err)
{
    void *handle = dlopen(library, RTLD_LAZY);
    if (!handle) {
        return error_failed(err, "%s", dlerror());
    }
    for (size_t i = 0; names[i]; i++) {
        void *function = dlsym(handle, names[i]);
        if (!function) {
            return error_failed(err, "%s is too old: it lacks %s", library, names[i]);
        }
        memcpy((char *)table + i * sizeof function, &function, sizeof function);
    }
    return true;
}
