#include "base/environment.h"

#include <unistd.h>

static bool suggests_secret(const char *name)
{
    static const char *const words[] = {"TOKEN", "SECRET", "PASSW", "_KEY", "CREDENTIAL", "AUTH"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasestr(name, words[i])) {
            return true;
        }
    }
    return false;
}

// Unsetting alone would leave the value in /proc/self/environ.
void environment_wipe_secrets(const struct strings *spared)
{
    char **kept = environ;
    for (char **entry = environ; *entry; entry++) {
        char *name = xstrndup(*entry, strcspn(*entry, "="));
        if (suggests_secret(name) && !strings_contain(spared, name)) {
            explicit_bzero(*entry, strlen(*entry));
        } else {
            *kept++ = *entry;
        }
        free(name);
    }
    *kept = NULL;
}
