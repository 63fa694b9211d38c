#include "search/model/gaussian.h"

#include "base/alloc.h"
#include "search/model/linear.h"

static const float MIN_VARIANCE = 1e-4F;

struct gaussian {
    const struct column *columns;
    struct covariance_term *terms;
    struct relevance *relevance;
    const struct scales *scales;

    struct points points; // The scored ones, and then the pending.
    size_t scored;
    float *surprises; // Each score, less what the columns' slopes expect.

    size_t stride;
    float *whitener;
    float *loads; // inverse(K) x surprises, which turns covariances into a mean.

    // Scratch.
    struct similarity similarity;
    float *factors;
    float *point;
};

static float *floats_new(size_t count)
{
    return xcalloc(count, sizeof(float));
}

// The first term has every column. Where there are nests, each has a term of its own.
static struct covariance_term *terms_new(const struct column *columns, size_t width, size_t *count)
{
    *count = 1;
    for (size_t i = 0; i < width; i++) {
        *count = columns[i].nest < *count ? *count : columns[i].nest + 1;
    }
    struct covariance_term *terms = xcalloc(*count, sizeof *terms);
    for (size_t nest = 0; nest < *count; nest++) {
        for (size_t i = 0; i < width; i++) {
            if (nest == 0 || columns[i].nest == 0 || columns[i].nest == nest) {
                *ARRAY_PUSH(terms[nest].columns, terms[nest].width) = i;
            }
        }
    }
    return terms;
}

struct gaussian *gaussian_new(const struct column *columns, size_t width, size_t capacity)
{
    size_t stride = padded(capacity);
    size_t term_count;
    struct covariance_term *terms = terms_new(columns, width, &term_count);
    struct gaussian *process = xcalloc(1, sizeof *process);
    *process = (struct gaussian){
        .columns = columns,
        .terms = terms,
        .points = points_new(width, capacity, terms, term_count),
        .surprises = floats_new(stride),
        .stride = stride,
        .whitener = floats_new(stride * stride),
        .loads = floats_new(stride),
        .similarity = {floats_new(stride), floats_new(term_count * stride),
                       floats_new(term_count * stride)},
        .factors = floats_new(stride),
        .point = floats_new(width),
    };
    process->relevance = relevance_new(process->columns, width, term_count);
    process->scales = relevance_scales(process->relevance);
    return process;
}

void gaussian_free(struct gaussian *process)
{
    if (!process) {
        return;
    }
    for (size_t i = 0; i < process->points.term_count; i++) {
        free(process->terms[i].columns);
    }
    free(process->terms);
    relevance_free(process->relevance);
    free(process->points.values);
    free(process->surprises);
    free(process->whitener);
    free(process->loads);
    free(process->similarity.covariances);
    free(process->similarity.correlations);
    free(process->similarity.trends);
    free(process->factors);
    free(process->point);
    free(process);
}

void gaussian_reset(struct gaussian *process)
{
    process->points.count = 0;
    process->scored = 0;
    relevance_refresh(process->relevance);
}

static float prior_mean(const struct gaussian *process, const float *point)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < process->points.width; i++) {
        sum += process->columns[i].slope * point[i];
    }
    return sum;
}

void gaussian_add(struct gaussian *process, const float *point, float score)
{
    process->surprises[process->scored++] = score - prior_mean(process, point);
    points_add(&process->points, point);
}

// The covariances of `point` with the first `count` points.
static const float *compare(struct gaussian *process, const float *point, size_t count)
{
    kernel_compare(process->scales, &process->points, count, point, process->similarity);
    return process->similarity.covariances;
}

static void whiten(struct gaussian *process, size_t index, const float *point)
{
    float noise = process->scales->noise;
    float variance = kernel_variance(process->scales, &process->points, point) + noise;
    whitener_extend(process->whitener, process->stride, index, compare(process, point, index),
                    variance, noise);
}

static void factorise(struct gaussian *process)
{
    for (size_t i = 0; i < process->scored; i++) {
        points_get(&process->points, i, process->point);
        whiten(process, i, process->point);
    }
    whitener_solve(process->whitener, process->stride, process->scored, process->surprises,
                   process->loads);
}

// The log likelihood's derivative by each covariance in row `index`, as far as the diagonal. One
// off the diagonal stands for its mirror image too.
static void set_factors(struct gaussian *process, size_t index)
{
    float *factors = process->factors;
    size_t count = index + 1;
    memset(factors, 0, padded(count) * sizeof *factors);
    add_scaled(factors, process->loads, process->loads[index], count);
    for (size_t i = index; i < process->scored; i++) {
        const float *row = process->whitener + i * process->stride;
        add_scaled(factors, row, -row[index], count);
    }
    memset(factors + count, 0, (padded(count) - count) * sizeof *factors);
    factors[index] /= 2;
}

static void learn(struct gaussian *process)
{
    struct scales gradient = scales_new(process->points.width, process->points.term_count);
    for (size_t i = 0; i < process->scored; i++) {
        points_get(&process->points, i, process->point);
        compare(process, process->point, i + 1);
        set_factors(process, i);
        gradient.noise += process->factors[i] * process->scales->noise;
        kernel_differentiate(process->scales, &process->points, i + 1, process->point,
                             process->similarity, process->factors, &gradient);
    }
    relevance_step(process->relevance, &gradient);
    scales_clear(&gradient);
}

void gaussian_fit(struct gaussian *process, int steps)
{
    factorise(process);
    for (int step = 0; step < steps; step++) {
        learn(process);
        factorise(process);
    }
}

void gaussian_expect(struct gaussian *process, const float *point)
{
    whiten(process, process->points.count, point);
    points_add(&process->points, point);
}

float gaussian_mean(struct gaussian *process, const float *point)
{
    const float *covariances = compare(process, point, process->scored);
    return prior_mean(process, point) + dot_product(covariances, process->loads, process->scored);
}

struct prediction gaussian_predict(struct gaussian *process, const float *point)
{
    const float *covariances = compare(process, point, process->points.count);
    float variance = kernel_variance(process->scales, &process->points, point);
    for (size_t i = 0; i < process->points.count; i++) {
        float explained = dot_product(process->whitener + i * process->stride, covariances, i + 1);
        variance -= explained * explained;
    }
    return (struct prediction){
        prior_mean(process, point) + dot_product(covariances, process->loads, process->scored),
        sqrtf(fmaxf(variance, MIN_VARIANCE)),
    };
}
