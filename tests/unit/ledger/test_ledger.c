/* The ledger without a driver: its books must balance whatever it is told. */
#include "fixture.h"
#include "ledger/gl/formats.h"
#include "ledger/gl/gl.h"

#include <GL/gl.h>
#include <GL/glext.h>
#include <pthread.h>

#include <stdlib.h>

enum { THREADS = 4, NAMES = 6 };

static struct context *open_context(struct ledger *ledger, struct context *previous,
                                    uint64_t handle, uint64_t shared_with, bool is_mesa)
{
    ledger_create_context(ledger, NULL, handle, shared_with, 0);
    struct context *context = ledger_make_current(ledger, previous, handle, 0, 0);
    context_describe(context, false, is_mesa);
    return context;
}

static void call_by_name(struct ledger *ledger, struct context *context, enum op op, enum kind kind,
                         uint32_t name, int64_t size)
{
    struct entry_point entry = {"glTest", op, kind, ENTRY_NAMED, 0};
    ledger_apply(ledger, context,
                 &(struct gl_call){
                     .entry = &entry, .name = name, .subject = name, .count = 1, .size = size});
}

static void formats_have_their_nominal_sizes(void **state)
{
    enum { PVRTC_4BPP = 0x8C00, PVRTC_2BPP = 0x8C01, ASTC_3X3X3 = 0x93C0 };
    static const struct {
        uint32_t format, type;
        bool is_es;
        int side;
        int64_t bytes;
    } cases[] = {
        {GL_RGB5, 0, false, 1, 2},
        {GL_RGB10, 0, false, 1, 4},
        {GL_RGB12, 0, false, 1, 5},
        {GL_DEPTH_COMPONENT24, 0, false, 1, 4},
        {GL_DEPTH32F_STENCIL8, 0, false, 1, 8},
        {GL_RGBA, GL_FLOAT, false, 1, 4},
        {GL_RGBA, GL_FLOAT, true, 1, 16},
        {GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, true, 1, 2},
        {GL_LUMINANCE_ALPHA, GL_HALF_FLOAT, true, 1, 4},
        {GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, true, 1, 2},
        {GL_COMPRESSED_RGB, GL_FLOAT, false, 1, 3},
        {GL_COMPRESSED_RGB8_ETC2, 0, true, 5, 32},
        {GL_COMPRESSED_RG_RGTC2, 0, false, 1, 16},
        {PVRTC_4BPP, 0, true, 1, 32},
        {PVRTC_2BPP, 0, true, 32, 256},
        {ASTC_3X3X3, 0, true, 4, 64},
        {GL_RGBA32F, 0, false, 32768, 16LL << 30},
    };
    for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
        struct format format = format_resolve(cases[i].format, cases[i].type, cases[i].is_es);
        assert_int_equal(format_image_bytes(&format, cases[i].side, cases[i].side, 1),
                         cases[i].bytes);
    }
}

static void framebuffers_outlive_their_context_only_on_mesa(void **state)
{
    struct fixture *fixture = *state;
    struct context *context = open_context(fixture->ledger, NULL, 1, 0, true);
    for (int is_mesa = 0; is_mesa <= 1; is_mesa++) {
        context = open_context(fixture->ledger, context, 2, 1, is_mesa);
        call_by_name(fixture->ledger, context, OP_CREATE, KIND_FRAMEBUFFER, 1, 0);
        ledger_destroy_handle(fixture->ledger, KIND_CONTEXT, 2);
        assert_int_equal(fixture->book->counts[KIND_CONTEXT].value, 2);
        context = ledger_make_current(fixture->ledger, context, 1, 0, 0);
        assert_int_equal(fixture->book->counts[KIND_FRAMEBUFFER].value, is_mesa);
    }
}

static void streamed_buffer_makes_a_bounded_number_of_groups(void **state)
{
    struct fixture *fixture = *state;
    struct context *context = open_context(fixture->ledger, NULL, 1, 0, true);
    for (int size = 1; size <= 200000; size++)
        call_by_name(fixture->ledger, context, OP_BUFFER_STORAGE, KIND_BUFFER, 1, size);
    assert_true(fixture->book->group_count < 600);
    assert_int_equal(fixture->book->bytes[KIND_BUFFER].value, 200000);
    assert_int_equal(fixture->book->bytes[KIND_BUFFER].peak, 200000);
}

static void totals_stay_exact_when_the_groups_run_out(void **state)
{
    struct fixture *fixture = *state;
    for (uintptr_t i = 1; i <= BOOK_GROUPS; i++)
        ledger_track(fixture->ledger, (const void *)i, "Node", NULL, (uint32_t)i);
    assert_true(fixture->book->overflowed && fixture->book->group_count <= BOOK_GROUPS);
    assert_int_equal(fixture->book->counts[KIND_TRACKED].value, BOOK_GROUPS);
}

/* Each op with the kinds that the generated wrappers give it. */
static const struct entry_point entries[] = {
    {"", OP_CREATE, KIND_TEXTURE, 0, 0},
    {"", OP_CREATE, KIND_SHADER, 0, 0},
    {"", OP_CREATE, KIND_PROGRAM, 0, 0},
    {"", OP_CREATE, KIND_PROGRAM_PIPELINE, 0, 0},
    {"", OP_DELETE, KIND_TEXTURE, 0, 0},
    {"", OP_DELETE, KIND_BUFFER, 0, 0},
    {"", OP_DELETE, KIND_FRAMEBUFFER, 0, 0},
    {"", OP_DELETE, KIND_VERTEX_ARRAY, 0, 0},
    {"", OP_DELETE, KIND_RENDERBUFFER, 0, 0},
    {"", OP_DELETE, KIND_FEEDBACK, 0, 0},
    {"", OP_DELETE, KIND_PROGRAM, ENTRY_EITHER, 0},
    {"", OP_LABEL, 0, 0, 0},
    {"", OP_PUSH_DEBUG_GROUP, 0, 0, 0},
    {"", OP_POP_DEBUG_GROUP, 0, 0, 0},
    {"", OP_BIND_TEXTURE, KIND_TEXTURE, ENTRY_LISTABLE, 0},
    {"", OP_BIND_TEXTURE_UNITS, KIND_TEXTURE, ENTRY_MULTI, 0},
    {"", OP_BIND_UNITS, KIND_SAMPLER, ENTRY_MULTI, 0},
    {"", OP_BIND_BUFFER, KIND_BUFFER, 0, 0},
    {"", OP_BIND_INDEXED_BUFFERS, KIND_BUFFER, 0, 0},
    {"", OP_BIND_FRAMEBUFFER, KIND_FRAMEBUFFER, 0, 0},
    {"", OP_BIND, KIND_VERTEX_ARRAY, 0, 0},
    {"", OP_BIND, KIND_FEEDBACK, 0, 0},
    {"", OP_BIND, KIND_PROGRAM, ENTRY_LISTABLE, 0},
    {"", OP_ATTACH_IMAGE, KIND_TEXTURE, ENTRY_NAMED, 0},
    {"", OP_ATTACH_IMAGE, KIND_RENDERBUFFER, 0, 0},
    {"", OP_ATTACH_SHADER, KIND_SHADER, ENTRY_NAMED, 0},
    {"", OP_DETACH_SHADER, KIND_SHADER, ENTRY_NAMED, 0},
    {"", OP_USE_STAGES, KIND_PROGRAM, ENTRY_NAMED, 0},
    {"", OP_POINTER, KIND_BUFFER, 0, 0},
    {"", OP_VERTEX_BUFFERS, KIND_BUFFER, ENTRY_NAMED, 0},
    {"", OP_TEXTURE_BUFFER, KIND_TEXTURE, 0, 0},
    {"", OP_TEXTURE_IMAGE, KIND_TEXTURE, ENTRY_LISTABLE, 0},
    {"", OP_TEXTURE_IMAGE, KIND_TEXTURE, ENTRY_NAMED | ENTRY_CREATES, 0},
    {"", OP_TEXTURE_SUB_IMAGE, KIND_TEXTURE, 0, 0},
    {"", OP_TEXTURE_PARAMETER, KIND_TEXTURE, 0, 0},
    {"", OP_GENERATE_MIPMAP, KIND_TEXTURE, 0, 0},
    {"", OP_STORAGE, KIND_TEXTURE, ENTRY_NAMED, 0},
    {"", OP_STORAGE, KIND_RENDERBUFFER, ENTRY_NAMED, 0},
    {"", OP_BUFFER_STORAGE, KIND_BUFFER, 0, 0},
    {"", OP_TEXTURE_VIEW, KIND_TEXTURE, ENTRY_NAMED, 0},
    {"", OP_USE_IMAGE, KIND_TEXTURE, 0, 0},
    {"", OP_NEW_LIST, 0, 0, 0},
    {"", OP_END_LIST, 0, 0, 0},
    {"", OP_END_LIST, 0, 0, 0},
    {"", OP_DELETE_RANGE, KIND_LIST, 0, 0},
    {"", OP_OBTAIN, KIND_SYNC, ENTRY_RANGE, SPACE_UNSHARED | 1},
    {"", OP_DELETE_RANGE, KIND_SYNC, 0, SPACE_UNSHARED | 1},
    {"", OP_CALL_LISTS, KIND_LIST, 0, 0},
    {"", OP_PUSH_ATTRIB, 0, ENTRY_LISTABLE, 0},
    {"", OP_POP_ATTRIB, 0, ENTRY_LISTABLE, 0},
    {"", OP_PUSH_ATTRIB, 0, ENTRY_CLIENT, 0},
    {"", OP_POP_ATTRIB, 0, ENTRY_CLIENT, 0},
};

static uint32_t pick(unsigned *seed, size_t count)
{
    return (uint32_t)((size_t)rand_r(seed) % count);
}
#define ANY(seed, ...)    \
    (((const uint32_t[]){ \
        __VA_ARGS__})[pick(seed, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))])

/* Most of these a driver would refuse, but a context without error checks does not say so. */
static void make_random_call(struct ledger *ledger, struct context *context, unsigned *seed)
{
    struct gl_call call = {
        .entry = &entries[pick(seed, sizeof(entries) / sizeof(entries[0]))],
        .name = pick(seed, NAMES),
        .subject = pick(seed, NAMES),
        .target = ANY(seed, 0, GL_TEXTURE, GL_TEXTURE_2D, GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP,
                      GL_TEXTURE_CUBE_MAP_NEGATIVE_Z, GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER,
                      GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK, GL_FRAMEBUFFER),
        .index =
            ANY(seed, 0, 1, GL_DEPTH_STENCIL_ATTACHMENT, GL_TEXTURE_BASE_LEVEL, GL_GENERATE_MIPMAP),
        .internal_format = ANY(seed, GL_RGBA, GL_LUMINANCE, GL_COMPRESSED_RGB8_ETC2, 0xFFF0),
        .type = ANY(seed, 0, GL_COMPILE, GL_ALL_ATTRIB_BITS),
        .count = (int)pick(seed, 3),
        .level = (int)ANY(seed, 0, 0, 1, 16, 17),
        .levels = (int)pick(seed, 20),
        .value = (int)ANY(seed, 0, 1, 300),
        .width = (int)ANY(seed, 0, 1, 13, 4096),
        .height = (int)ANY(seed, 1, 8),
        .depth = 1,
        .size = pick(seed, 5),
        .failed = pick(seed, 8) == 0,
    };
    if (call.entry->op == OP_LABEL || call.entry->op == OP_PUSH_DEBUG_GROUP)
        call.data = "label";
    ledger_apply(ledger, context, &call);
}

static struct context *take_random_step(struct ledger *ledger, struct context *context,
                                        uint64_t own, unsigned *seed)
{
    static const char things[NAMES];
    const void *one = &things[pick(seed, NAMES)], *other = &things[pick(seed, NAMES)];
    uint64_t handle = 1 + pick(seed, NAMES);
    switch (pick(seed, 100)) {
    case 0:
        return open_context(ledger, context, own, 1 + pick(seed, THREADS), true);
    case 1:
        ledger_destroy_handle(ledger, ANY(seed, KIND_CONTEXT, KIND_IMAGE, KIND_SURFACE), handle);
        break;
    case 2:
        return ledger_make_current(ledger, context, own, handle, handle);
    case 3:
        ledger_create_image(ledger, NULL, handle, own, KIND_TEXTURE, pick(seed, NAMES), 0);
        break;
    case 4:
        ledger_create_handle(ledger, KIND_SURFACE, NULL, handle, 0);
        ledger_bind_surface(ledger, context, 1 + pick(seed, NAMES));
        break;
    case 5:
        ledger_track(ledger, one, "Node", NULL, 0);
        ledger_retain_gl(ledger, context, one, GL_TEXTURE, pick(seed, NAMES));
        break;
    case 6:
        ledger_retain(ledger, pick(seed, 4) ? one : NULL, other, 0);
        break;
    case 7:
        ledger_release(ledger, one, other);
        ledger_set_state(ledger, one, "state");
        break;
    case 8:
        ledger_mark_dropped(ledger, one, "clear()");
        ledger_untrack(ledger, one);
        break;
    default:
        make_random_call(ledger, context, seed);
    }
    return context;
}

static void *work_at_random(void *data)
{
    struct fixture *fixture = data;
    unsigned seed = ++fixture->seeds, own = seed;
    struct context *context = NULL;
    for (int step = 0; step < 100000; step++) {
        edit_begin(&fixture->lock, fixture->book);
        context = take_random_step(fixture->ledger, context, own, &seed);
        edit_end(&fixture->lock, fixture->book);
    }
    return NULL;
}

static void books_balance_after_random_calls(void **state)
{
    work_at_random(*state);
    assert_true(((struct fixture *)*state)->book->gpu_bytes.peak > 0);
}

static void books_balance_after_random_calls_from_several_threads(void **state)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work_at_random, *state), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    assert_true(((struct fixture *)*state)->book->counts[KIND_CONTEXT].peak > 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(formats_have_their_nominal_sizes, create, destroy),
        cmocka_unit_test_setup_teardown(framebuffers_outlive_their_context_only_on_mesa, create,
                                        destroy),
        cmocka_unit_test_setup_teardown(streamed_buffer_makes_a_bounded_number_of_groups, create,
                                        destroy),
        cmocka_unit_test_setup_teardown(totals_stay_exact_when_the_groups_run_out, create, destroy),
        cmocka_unit_test_setup_teardown(books_balance_after_random_calls, create, destroy),
        cmocka_unit_test_setup_teardown(books_balance_after_random_calls_from_several_threads,
                                        create, destroy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
