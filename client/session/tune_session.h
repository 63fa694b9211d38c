/* Tunes code that runs in the caller's own process. The session says what to run, and the caller
   reports what happened. Results go to a store, so a later session on the same problem has its
   winner at once, and one on another shape starts from what they showed.

       struct tune_session *session = tune_session_open(NULL, problem, "n=1000");
       for (const struct tune_lap *lap; (lap = tune_session_ask(session));) {
           ... make lap->calls calls with lap->config, and time them ...
           if (lap->is_check)
               tune_session_output(session, "y", "float", y, 1000);
           tune_session_tell(session, nanoseconds);
       }
       const struct tune_answer *best = tune_session_best(session);

   A session belongs to one thread at a time, and does not survive fork. None of this prints. */
#ifndef TUNE_SESSION_H
#define TUNE_SESSION_H

#include <stddef.h>

#include "tune.h"

#ifdef __cplusplus
extern "C" {
#endif

struct tune_session;

/* Never returns null, and never waits: tune_session_best() gives any error. A null store means
   $TUNE_DB, else tune.db. `shape` is as in "M=64,N=64", or null. `problem` is a JSON object:

       name, knobs, constraints, default   as in a spec
       version        any text that changes when the code does
       compiler       any text that names what compiles it
       device         its name, unless it is this CPU
       trials, time, strategy, seed, fresh   as the options of `tune run`
       rtol, atol     for real outputs, in place of the derived ones
       vary_inputs    true if the caller heeds a lap's `other_inputs` and `nudge` */
struct tune_session *tune_session_open(const char *store, const char *problem, const char *shape);

/* Keeps what was measured, even before the end. */
void tune_session_close(struct tune_session *session);

/* 0 while another session is tuning the same problem, which tune_session_ask() would wait for. */
int tune_session_is_ready(struct tune_session *session);

/* Consecutive calls with one configuration, each on the same inputs. Only the library makes these,
   and later versions may add members at the end. */
struct tune_lap {
    const struct tune_answer *config; /* For tune_value() and tune_integer(). */
    size_t calls;

    /* One call, whose outputs are to be reported. A configuration's first lap is one, and may
       include compiling: its time counts only once other first laps have been as quick as later
       ones. */
    int is_check;
    int is_reference; /* A check of the default, whose outputs count as right. */

    /* With vary_inputs, a check may be on a second set of inputs, of the same shape. */
    int other_inputs;

    /* And unless this is 0, each real input is first multiplied by 1 + nudge or 1 - nudge, as a
       random generator with this seed chooses. That shows how far rounding can move the outputs. */
    double nudge;
    unsigned seed;
};

/* The next lap, which lasts until it is told or failed. Null at the end, or after an error. */
const struct tune_lap *tune_session_ask(struct tune_session *session);

/* During a check, each in the same order. `type` is an arg's, as in "float" or "int32". Reporting
   the inputs is optional, and makes the tolerances suit the length of the sums. */
void tune_session_input(struct tune_session *session, const char *type, const void *data,
                        size_t count);
void tune_session_output(struct tune_session *session, const char *name, const char *type,
                         const void *data, size_t count);

/* Ends the lap, with the time of all of its calls, */
void tune_session_tell(struct tune_session *session, double nanoseconds);

/* or as "wrong", "crash", "timeout" or "build_error". `message` may be null. If the process dies in
   a check, the next session takes that for a crash. */
void tune_session_fail(struct tune_session *session, const char *status, const char *message);

/* The winner, or why there is none. To be freed with tune_answer_free(). */
const struct tune_answer *tune_session_best(struct tune_session *session);

/* The trials so far, as `tune run --json` lists them. It lasts until the next call. */
const char *tune_session_trials(struct tune_session *session);

#ifdef __cplusplus
}
#endif

#endif
