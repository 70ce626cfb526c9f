#include "pixel/samples.h"
#include "support/support.h"

static int compare(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

START_TEST(a_quantile_is_the_value_that_sorting_gives) {
    enum { MOST = 5000 };
    static float values[MOST], sorted[MOST];
    uint64_t seed = (uint64_t)_i;
    const size_t count = 1 + random_below(&seed, MOST);
    const uint32_t levels = _i % 2 ? 7 : 100000;
    for (size_t i = 0; i < count; i++)
        values[i] = sorted[i] = 6 * (float)random_below(&seed, levels) / (float)levels - 2;
    qsort(sorted, count, sizeof *sorted, compare);
    const size_t ranks[] = {0, count / 10, count / 2, count - 1};
    for (size_t i = 0; i < TEX_COUNT_OF(ranks); i++) {
        const float share = (float)ranks[i] / (float)TEX_MAX(count - 1, 1);
        ck_assert_float_eq(tex_quantile(values, count, share), sorted[ranks[i]]);
    }
}
END_TEST

TEST_MAIN(TIMES(a_quantile_is_the_value_that_sorting_gives, 12))
