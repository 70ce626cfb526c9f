#include "core/parallel.h"
#include "core/stream.h"
#include "support/support.h"

static const uint32_t thread_counts[] = {1, 2, 3, 16};
/* 32 rows a strip, so ten strips and a short one. */
static const tex_shape tall = {4096, 329, 1, TEX_SAMPLE_U8};

static tex_stream *stream_of(const tex_image *image, uint32_t threads) {
    tex_context context = tex_context_defaults();
    context.threads = threads;
    tex_stream *stream = NULL;
    ASSERT_OK(tex_stream_from_image(&stream, image, &context, &last_error));
    return stream;
}

static tex_status invert(void *state, tex_strip *strip, tex_error *error) {
    (void)state, (void)error;
    for (size_t i = 0; i < strip->input_size; i++)
        ((uint8_t *)strip->output)[i] = 255 - ((const uint8_t *)strip->input)[i];
    return TEX_OK;
}

static tex_status expect_order(void *state, tex_strip *strip, tex_error *error) {
    uint32_t *next_row = state;
    if (strip->first_row != *next_row)
        return tex_fail(error, TEX_ERROR_ARGUMENT, "out of order");
    *next_row += strip->rows;
    strip->result = strip->input;
    return TEX_OK;
}

static tex_status fail_from_row_96(void *state, tex_strip *strip, tex_error *error) {
    (void)state;
    return strip->first_row < 96 ? TEX_OK
                                 : tex_fail(error, TEX_ERROR_FORMAT, "row %u", strip->first_row);
}

static void add(tex_stream *stream, tex_stage stage) {
    stage.shape = stream->shape;
    ASSERT_OK(tex_stream_add(stream, stage, &last_error));
}

START_TEST(stages_see_every_row_and_ordered_ones_from_the_top) {
    tex_image image = random_image(tall, 1);
    tex_stream *stream = stream_of(&image, thread_counts[_i]);
    uint32_t next_row = 0;
    add(stream, (tex_stage){.run = invert});
    add(stream, (tex_stage){.run = expect_order, .state = &next_row, .ordered = true});
    add(stream, (tex_stage){.run = invert});
    tex_image result;
    ASSERT_OK(tex_stream_finish(stream, TEX_OK, &result, &last_error));
    ck_assert_uint_eq(next_row, tall.height);
    assert_same_image(&result, &image);
    tex_image_free(&result);
    tex_image_free(&image);
}
END_TEST

START_TEST(the_first_failing_strip_is_reported_and_nothing_hangs) {
    tex_image image = random_image(tall, 2);
    for (int round = 0; round < 20; round++) {
        tex_stream *stream = stream_of(&image, thread_counts[_i]);
        uint32_t next_row = 0;
        add(stream, (tex_stage){.run = fail_from_row_96});
        add(stream, (tex_stage){.run = expect_order, .state = &next_row, .ordered = true});
        tex_image result;
        ASSERT_FAILS(tex_stream_finish(stream, TEX_OK, &result, &last_error), "row 96");
        ck_assert_ptr_null(result.pixels);
        ck_assert_uint_eq(next_row, 96);
    }
    tex_image_free(&image);
}
END_TEST

START_TEST(a_stream_runs_once) {
    tex_image image = random_image(tall, 3);
    tex_stream *stream = stream_of(&image, 2);
    tex_image result;
    ASSERT_OK(tex_stream_collect(stream, &result, &last_error));
    tex_image_free(&result);
    ASSERT_FAILS(tex_stream_collect(stream, &result, &last_error), "already run");
    tex_stream_close(stream);
    tex_image_free(&image);
}
END_TEST

static bool stop_halfway(void *user, float done) {
    (void)user;
    return done < 0.5F;
}

static tex_status count_task(void *state, size_t index, size_t worker, tex_error *error) {
    (void)index, (void)worker, (void)error;
    ++*(size_t *)state;
    return TEX_OK;
}

START_TEST(progress_can_cancel) {
    const tex_context context = {.threads = 1, .progress = stop_halfway};
    size_t tasks_run = 0;
    ck_assert_int_eq(tex_parallel_for(&context, 10, count_task, &tasks_run, NULL),
                     TEX_ERROR_CANCELLED);
    ck_assert_uint_eq(tasks_run, 5);
}
END_TEST

START_TEST(every_16_bit_value_rounds_to_the_nearest_8_bit_one) {
    tex_image wide;
    ASSERT_OK(tex_image_create(&wide, (tex_shape){256, 256, 1, TEX_SAMPLE_U16}, &last_error));
    for (uint32_t value = 0; value <= UINT16_MAX; value++)
        ((uint16_t *)wide.pixels)[value] = (uint16_t)value;
    tex_stream *stream = stream_of(&wide, 1);
    tex_image narrow;
    ASSERT_OK(tex_stream_finish(stream, tex_stream_to_sample(stream, TEX_SAMPLE_U8, &last_error),
                                &narrow, &last_error));
    for (uint32_t value = 0; value <= UINT16_MAX; value++)
        ASSERT_QUIETLY(((uint8_t *)narrow.pixels)[value] == (value + 128) / 257, "%u", value);
    tex_image_free(&narrow);
    tex_image_free(&wide);
}
END_TEST

START_TEST(sizes_are_held_to_the_limits) {
    ASSERT_OK(tex_check_size(32768, 8192, &last_error));
    ASSERT_FAILS(tex_check_size(32768, 8193, &last_error), "limit");
    ASSERT_FAILS(tex_check_size(32769, 1, &last_error), "limit");
    ASSERT_FAILS(tex_check_size(1ULL << 32, 1ULL << 32, &last_error), "limit");
    ASSERT_FAILS(tex_check_size(0, 5, &last_error), "empty");
}
END_TEST

static tex_status subtract_joined(void *state, tex_strip *strip, tex_error *error) {
    (void)state, (void)error;
    const uint8_t *own = strip->input, *first = strip->joined[0], *second = strip->joined[1];
    for (size_t i = 0; i < strip->input_size; i++)
        ((uint8_t *)strip->output)[i] = (uint8_t)(own[i] - first[i] - second[3 * i + 2]);
    return TEX_OK;
}

START_TEST(joined_streams_run_row_beside_row) {
    tex_image images[] = {random_image(tall, 1), random_image(tall, 2),
                          random_image((tex_shape){tall.width, tall.height, 3, tall.sample}, 3)};
    tex_stream *stream = stream_of(&images[0], thread_counts[_i]);
    uint32_t next_row = 0;
    for (size_t i = 1; i < 3; i++) {
        tex_stream *other = stream_of(&images[i], 1);
        const tex_stage inverting = {invert, .shape = other->shape};
        const tex_stage ordered = {expect_order, &next_row, other->shape, .ordered = true};
        ASSERT_OK(tex_stream_add(other, i == 1 ? inverting : ordered, &last_error));
        ASSERT_OK(tex_stream_adopt(stream, other, &last_error));
        ASSERT_OK(tex_stream_join(stream, other, &last_error));
    }
    ASSERT_OK(tex_stream_add(stream, (tex_stage){subtract_joined, .shape = tall}, &last_error));
    const tex_image *result = NULL;
    ASSERT_OK(tex_stream_snapshot(stream, &result, &last_error));
    for (uint32_t y = 0; y < tall.height; y++) {
        const int expected = sample_at(&images[0], y, y, 0) -
                             (255 - sample_at(&images[1], y, y, 0)) -
                             sample_at(&images[2], y, y, 2);
        ASSERT_QUIETLY(sample_at(result, y, y, 0) == (uint8_t)expected, "row %u", y);
    }
    tex_stream_close(stream);
    for (size_t i = 0; i < 3; i++)
        tex_image_free(&images[i]);
}
END_TEST

TEST_MAIN(EACH(joined_streams_run_row_beside_row, thread_counts),
          EACH(stages_see_every_row_and_ordered_ones_from_the_top, thread_counts),
          EACH(the_first_failing_strip_is_reported_and_nothing_hangs, thread_counts),
          ONCE(a_stream_runs_once), ONCE(progress_can_cancel),
          ONCE(every_16_bit_value_rounds_to_the_nearest_8_bit_one),
          ONCE(sizes_are_held_to_the_limits))
