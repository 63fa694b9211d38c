#include "results/lookup/library/reply.h"

#include <errno.h>
#include <math.h>
#include <stdatomic.h>

#include "results/lookup/macros.h"
#include "schema/records/shape.h"

struct reply {
    struct tune_answer public;
    atomic_size_t other_holders;
    struct strings macros;
    struct strings owned;
};

static const char *keep(struct reply *reply, char *string)
{
    strings_add_owned(&reply->owned, string);
    return string;
}

struct tune_answer *reply_with_answer(const struct answer *answer, struct error *err)
{
    static const char *const no_macros[] = {NULL};
    struct reply *reply = xcalloc(1, sizeof *reply);
    struct tune_answer *out = &reply->public;
    if (!answer_macros(answer, &answer->picks[0], &reply->macros, err)) {
        tune_answer_free(out);
        return NULL;
    }
    out->macros = reply->macros.count ? (const char *const *)reply->macros.items : no_macros;
    out->config = keep(reply, xstrdup(answer->picks[0].config));
    out->objective = answer->objective.name ? keep(reply, xstrdup(answer->objective.name)) : NULL;
    *(answer->objective.name ? &out->value : &out->time_ns) =
        objective_value(answer->objective, answer->picks[0].cost);
    out->verified = answer_is_verified(answer);
    const struct pick *pick = &answer->picks[0];
    out->audited = pick->audited;
    out->assumptions = pick->assumptions ? keep(reply, xstrdup(pick->assumptions)) : NULL;
    out->from_shape = answer->from_shape ? keep(reply, shape_json_text(answer->from_shape)) : NULL;
    out->metrics = keep(reply, xstrdup(pick->metrics ? pick->metrics : "{}"));
    out->device = keep(reply, xstrdup(answer->device));
    out->compiler = keep(reply, xstrdup(answer->compiler));
    return out;
}

struct tune_answer *reply_with_error(const struct error *err)
{
    struct reply *reply = xcalloc(1, sizeof *reply);
    reply->public.status = (enum tune_status)err->kind;
    reply->public.message = keep(reply, xstrdup(err->message));
    return &reply->public;
}

const struct tune_answer *reply_share(const struct tune_answer *answer)
{
    atomic_fetch_add(&((struct reply *)answer)->other_holders, 1);
    return answer;
}

void tune_answer_free(const struct tune_answer *answer)
{
    struct reply *reply = (struct reply *)answer;
    if (reply && atomic_fetch_sub(&reply->other_holders, 1) == 0) {
        strings_clear(&reply->macros);
        strings_clear(&reply->owned);
        free(reply);
    }
}

const char *tune_value(const struct tune_answer *answer, const char *name)
{
    size_t length = strlen(name);
    for (const char *const *macro = answer->macros; macro && *macro; macro++) {
        if (strncmp(*macro, name, length) == 0 && (*macro)[length] == '=') {
            return *macro + length + 1;
        }
    }
    return NULL;
}

long long tune_integer(const struct tune_answer *answer, const char *name, long long fallback)
{
    const char *value = tune_value(answer, name);
    if (!value || !*value) {
        return fallback;
    }
    char *end;
    errno = 0;
    long long number = strtoll(value, &end, 10);
    return errno || *end ? fallback : number;
}

double tune_metric(const struct tune_answer *answer, const char *name, double fallback)
{
    double value = metrics_get(answer->metrics, name);
    return isnan(value) ? fallback : value;
}
