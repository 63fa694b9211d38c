// The sums of squares of a table's rows, and of its columns.
void energies(float of_rows[restrict 300], float of_columns[restrict 336],
              const float table[restrict 300][336])
{
    for (int i = 0; i < 300; i++) {
        of_rows[i] = 0;
        for (int j = 0; j < 336; j++) {
            of_rows[i] += table[i][j] * table[i][j];
        }
    }
    for (int j = 0; j < 336; j++) {
        of_columns[j] = 0;
        for (int i = 0; i < 300; i++) {
            of_columns[j] += table[i][j] * table[i][j];
        }
    }
}
