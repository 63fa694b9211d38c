/* Looks up tuned configurations in a store or a snapshot, with no server.
   Every function is safe on any thread. None prints, exits or changes the store. */
#ifndef TUNE_H
#define TUNE_H

#ifdef __cplusplus
extern "C" {
#endif

struct tune_store;

/* Never fails: the file is opened when it is needed, and again if it is replaced. A null path means
   $TUNE_DB, else tune.db. Lookups through one handle take turns. A handle does not survive fork. */
struct tune_store *tune_open(const char *path);
void tune_close(struct tune_store *store);

enum tune_match {
    TUNE_SAME_SHAPE, /* This shape, if need be from an older compiler. */
    TUNE_EXACT,      /* This shape, from the newest compiler. */
    TUNE_NEAREST     /* Or else from the nearest tuned shape, unverified. */
};

/* The values are the exit statuses of `tune best`. */
enum tune_status {
    TUNE_OK,
    TUNE_FAILED,
    TUNE_BAD_INPUT, /* Also a damaged, foreign or newer store. */
    TUNE_NO_ANSWER  /* Also a missing store. */
};

/* Only the library makes these, and later versions may add members at the end. */
struct tune_answer {
    enum tune_status status;
    const char *message; /* Why there is no answer. The rest is set only for TUNE_OK. */

    const char *config;        /* JSON: {"ROWS":[4,32,6],"VEC":16}. */
    const char *const *macros; /* "ROWS_0=4", ..., "VEC=16", and a null. */
    double time_ns;
    int verified;           /* 0 if it is borrowed from another shape, or imported. */
    const char *from_shape; /* "M=64,N=64" if it is borrowed, else null. */
    const char *device;
    const char *compiler; /* That it was measured with. */

    /* For a command that was tuned for a number that it prints. `time_ns` is then 0. */
    const char *objective; /* The number's name, or null. */
    double value;

    int audited; /* 1 if it has passed the audit, on this shape. */
    const char
        *assumptions;    /* What that found callers must guarantee, a sentence a line, or null. */
    const char *metrics; /* JSON: {"size":4100}. Time is not among them. */
};

/* Asks for the kernel's newest version, at a shape such as "M=64,N=64". With a null shape it means
   the only tuned one, and with a null device this CPU, or the only device. Never returns null.
   An answer lasts until it is freed, even if the handle is closed first. */
const struct tune_answer *tune_lookup(struct tune_store *store, const char *kernel,
                                      const char *shape, const char *device, enum tune_match match);

/* The same under a limit such as "size <= 5000", which replaces the spec's on the metrics that it
   names. Only the winner under the spec's limits is sure to have been audited. If the best under
   this one has not, that is TUNE_NO_ANSWER, unless `accept_unaudited` is set. */
const struct tune_answer *tune_lookup_within(struct tune_store *store, const char *kernel,
                                             const char *shape, const char *device,
                                             enum tune_match match, const char *limit,
                                             int accept_unaudited);
void tune_answer_free(const struct tune_answer *answer);

/* The value of one of the answer's macros, as text or as a number. Null or `fallback` if none. */
const char *tune_value(const struct tune_answer *answer, const char *name);
long long tune_integer(const struct tune_answer *answer, const char *name, long long fallback);

/* The value of one of its metrics, or `fallback`. */
double tune_metric(const struct tune_answer *answer, const char *name, double fallback);

#ifdef __cplusplus
}
#endif

#endif
