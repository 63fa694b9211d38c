// The reference: the sum of x^n / n!, term by term.
void polynomial(double *y, const double *x)
{
    for (long i = 0; i < N; i++) {
        double term = 1;
        y[i] = 1;
        for (int n = 1; n <= DEGREE; n++) {
            term *= x[i] / n;
            y[i] += term;
        }
    }
}
