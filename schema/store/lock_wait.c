#include "schema/store/lock_wait.h"

#include <stdatomic.h>

#include "base/clock.h"
#include "schema/store/connection.h"

enum {
    NAP_MS = 2,
    PATIENCE_MS = 1000,
    LINGER_MS = 300, // SQLite does not say when a wait is over.
};

// These are the process's, since stores are opened deep inside commands and a wait may begin there.
static FILE *reports;
static atomic_uint_fast64_t long_until_ms;

void lock_wait_report_to(FILE *file)
{
    reports = file;
}

bool lock_wait_is_long(void)
{
    return clock_now_ms() < long_until_ms;
}

// It counts its naps and reads no clock, so that being frozen itself does not use up the wait.
int lock_wait_sleep(void *store, int attempts)
{
    if (attempts >= BUSY_TIMEOUT_MS / NAP_MS) {
        return 0;
    }
    if (attempts == PATIENCE_MS / NAP_MS && reports) {
        fprintf(reports, "waiting for " LOCK_WAIT_REASON " '%s'\n",
                ((const struct store *)store)->path);
        fflush(reports);
    }
    if (attempts >= PATIENCE_MS / NAP_MS) {
        long_until_ms = clock_now_ms() + LINGER_MS;
    }
    clock_sleep_ms(NAP_MS);
    return 1;
}
