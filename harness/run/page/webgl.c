/* webgl.c: see webgl.h. */
#include "run/page/webgl.h"

#include "model/recording.h"

#include <GL/gl.h>
#include <sys/mman.h>

/* Each letter says where one of the method's arguments goes, and "-" passes one over:
 *
 *   n  name    N  the same, though it may be deleted    s  subject
 *   t  target  u  unit    i  index    v  value    z  size    f  internal_format    y  type
 *   l  level   L  levels  w  width    h  height   d  depth   m  samples
 *
 * The role is what agent/webgl.js has to do about the call. */
struct method {
    struct entry_point entry;
    const char *role, *letters;
};

#define METHOD(role, method, letters, op_name, kind_name)                               \
    {                                                                                   \
        {.name = (method), .op = OP_##op_name, .kind = KIND_##kind_name}, role, letters \
    }
#define LIFETIME(noun, kind)                           \
    METHOD("create", "create" noun, "", CREATE, kind), \
        METHOD("delete", "delete" noun, "n", DELETE, kind)

/* Those of WebGL 1, WebGL 2 and their extensions. */
static const struct method methods[] = {
    LIFETIME("Texture", TEXTURE),
    LIFETIME("Buffer", BUFFER),
    LIFETIME("Renderbuffer", RENDERBUFFER),
    LIFETIME("Framebuffer", FRAMEBUFFER),
    LIFETIME("VertexArray", VERTEX_ARRAY),
    LIFETIME("VertexArrayOES", VERTEX_ARRAY),
    LIFETIME("Shader", SHADER),
    LIFETIME("Program", PROGRAM),
    LIFETIME("Sampler", SAMPLER),
    LIFETIME("Query", QUERY),
    LIFETIME("QueryEXT", QUERY),
    LIFETIME("TransformFeedback", FEEDBACK),
    METHOD("create", "fenceSync", "", CREATE, SYNC),
    METHOD("delete", "deleteSync", "n", DELETE, SYNC),

    METHOD("bind", "activeTexture", "u", ACTIVE_TEXTURE, TEXTURE),
    METHOD("bind", "bindTexture", "tn", BIND_TEXTURE, TEXTURE),
    METHOD("bind", "bindSampler", "in", BIND_UNITS, SAMPLER),
    METHOD("bind", "bindBuffer", "tn", BIND_BUFFER, BUFFER),
    METHOD("bind", "bindBufferBase", "tin", BIND_INDEXED_BUFFERS, BUFFER),
    METHOD("bind", "bindBufferRange", "tin", BIND_INDEXED_BUFFERS, BUFFER),
    METHOD("bind", "bindFramebuffer", "tn", BIND_FRAMEBUFFER, FRAMEBUFFER),
    METHOD("bind", "bindRenderbuffer", "tn", BIND, RENDERBUFFER),
    METHOD("bind", "bindVertexArray", "n", BIND, VERTEX_ARRAY),
    METHOD("bind", "bindVertexArrayOES", "n", BIND, VERTEX_ARRAY),
    METHOD("bind", "bindTransformFeedback", "tn", BIND, FEEDBACK),
    METHOD("bind", "useProgram", "n", BIND, PROGRAM),
    METHOD("bind", "framebufferTexture2D", "ti-n", ATTACH_IMAGE, TEXTURE),
    METHOD("bind", "framebufferTextureLayer", "tin", ATTACH_IMAGE, TEXTURE),
    METHOD("bind", "framebufferTextureMultiviewOVR", "tin", ATTACH_IMAGE, TEXTURE),
    METHOD("bind", "framebufferRenderbuffer", "ti-n", ATTACH_IMAGE, RENDERBUFFER),
    METHOD("bind", "attachShader", "sN", ATTACH_SHADER, SHADER),
    METHOD("bind", "detachShader", "sN", DETACH_SHADER, SHADER),
    METHOD("bind", "vertexAttribPointer", "i", POINTER, BUFFER),
    METHOD("bind", "vertexAttribIPointer", "i", POINTER, BUFFER),
    METHOD("tune", "texParameteri", "tiv", TEXTURE_PARAMETER, TEXTURE),
    METHOD("tune", "texParameterf", "tiv", TEXTURE_PARAMETER, TEXTURE),

    METHOD("store", "texImage2D", "tlfwh--y", TEXTURE_IMAGE, TEXTURE),
    METHOD("store", "texImage3D", "tlfwhd--y", TEXTURE_IMAGE, TEXTURE),
    METHOD("store", "compressedTexImage2D", "tlfwh", TEXTURE_IMAGE, TEXTURE),
    METHOD("store", "compressedTexImage3D", "tlfwhd", TEXTURE_IMAGE, TEXTURE),
    METHOD("store", "copyTexImage2D", "tlf--wh", TEXTURE_IMAGE, TEXTURE),
    METHOD("store", "texStorage2D", "tLfwh", STORAGE, TEXTURE),
    METHOD("store", "texStorage3D", "tLfwhd", STORAGE, TEXTURE),
    METHOD("store", "generateMipmap", "t", GENERATE_MIPMAP, TEXTURE),
    METHOD("store", "renderbufferStorage", "tfwh", STORAGE, RENDERBUFFER),
    METHOD("store", "renderbufferStorageMultisample", "tmfwh", STORAGE, RENDERBUFFER),
    METHOD("store", "bufferData", "tz", BUFFER_STORAGE, BUFFER),
    METHOD("paint", "texSubImage2D", "", TEXTURE_SUB_IMAGE, TEXTURE),
};

/* The ledger's callbacks have no argument to tell them whose they are. */
static _Thread_local struct webgl *current;

static void *take(size_t size)
{
    return g_malloc0(size);
}

static void give_back(void *block, size_t size G_GNUC_UNUSED)
{
    g_free(block);
}

static const struct allocator allocator = {take, give_back};

static uint32_t no_native_site(void)
{
    return 0;
}

static uint32_t keep_text(const char *text, size_t size)
{
    return intern(&current->texts, text, size);
}

void webgl_init(struct webgl *webgl)
{
    /* It is large and aligned to a page, and little of it is ever touched. */
    struct book *book =
        mmap(NULL, sizeof(*book), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (book == MAP_FAILED)
        g_error("no memory for a page's book");
    book_seal(book);
    *webgl = (struct webgl){
        .book = book,
        .ledger = ledger_create(&(struct ledger_params){
            .book = book, .allocator = allocator, .site = no_native_site, .text = keep_text}),
        .texts = {&allocator, book->texts, BOOK_TEXT_BYTES, &book->text_bytes, NULL},
    };
    current = webgl;
    ledger_init_gl(webgl->ledger);
}

void webgl_finish(struct webgl *webgl)
{
    ledger_finish_gl(webgl->ledger);
    ledger_destroy(webgl->ledger);
    interner_finish(&webgl->texts);
    munmap(webgl->book, sizeof(*webgl->book));
    current = NULL;
}

char *webgl_describe_calls(void)
{
    GString *text = g_string_new("[");
    for (const struct method *at = methods; at < methods + G_N_ELEMENTS(methods); at++)
        g_string_append_printf(text, "[\"%s\",\"%s\",\"%s\"],", at->entry.name, at->role,
                               at->letters);
    text->str[text->len - 1] = ']';
    return g_string_free(text, FALSE);
}

struct context *webgl_create_context(struct webgl *webgl, uint32_t site)
{
    uint64_t handle = ++webgl->last_handle;
    ledger_create_context(webgl->ledger, NULL, handle, 0, site);
    struct context *context = ledger_make_current(webgl->ledger, NULL, handle, 0, 0);
    context_describe(context, true, false);
    webgl->calls++;
    return context;
}

void webgl_destroy_context(struct webgl *webgl, struct context *context)
{
    uint64_t handle = context_handle(context);
    ledger_make_current(webgl->ledger, context, 0, 0, 0);
    ledger_destroy_handle(webgl->ledger, KIND_CONTEXT, handle);
}

/* The ledger trusts the driver to have refused a size that no texture can have. */
static int32_t side(int64_t value)
{
    return (int32_t)CLAMP(value, 0, UINT16_MAX);
}

static void fill(struct gl_call *call, char letter, int64_t value)
{
    /* clang-format off */
    switch (letter) {
    case 'n': case 'N': call->name = (uint32_t)value; break;
    case 's': call->subject = (uint32_t)value; break;
    case 't': call->target = (uint32_t)value; break;
    case 'u': call->unit = (uint32_t)value; break;
    case 'i': call->index = (uint32_t)value; break;
    case 'v': call->value = side(value); break;
    case 'z': call->size = recording_clamp(MAX(value, 0)); break;
    case 'f': call->internal_format = (uint32_t)value; break;
    case 'y': call->type = (uint32_t)value; break;
    case 'l': call->level = side(value); break;
    case 'L': call->levels = side(value); break;
    case 'w': call->width = side(value); break;
    case 'h': call->height = side(value); break;
    case 'd': call->depth = side(value); break;
    case 'm': call->samples = side(value); break;
    default: break;
    }
    /* clang-format on */
}

void webgl_replay(struct webgl *webgl, struct context *context, int64_t row, uint32_t site,
                  const cJSON *values)
{
    if (row < 0 || row >= (int64_t)G_N_ELEMENTS(methods))
        return;
    const struct method *method = &methods[row];
    struct gl_call call = {.entry = &method->entry, .count = 1, .depth = 1, .script = site};
    for (const char *letter = method->entry.op == OP_CREATE ? "n" : method->letters; *letter;
         letter++)
        if (*letter != '-')
            fill(&call, *letter, loose_next_number(&values));
    ledger_apply(webgl->ledger, context, &call);
    webgl->calls++;
}

void webgl_label(struct webgl *webgl, struct context *context, uint32_t texture, const char *label)
{
    static const struct entry_point entry = {.op = OP_LABEL};
    g_autofree char *decoded = g_uri_unescape_string(label, NULL);
    ledger_apply(webgl->ledger, context,
                 &(struct gl_call){.entry = &entry,
                                   .name = texture,
                                   .target = GL_TEXTURE,
                                   .data = decoded ? decoded : label,
                                   .size = -1});
}

void webgl_paint(struct webgl *webgl, struct context *context, uint32_t target, const char *base64)
{
    static const struct entry_point entry = {.op = OP_TEXTURE_SUB_IMAGE};
    struct book *book = webgl->book;
    struct texture_view view;
    gsize size = 0;
    g_autofree guchar *pixels = g_base64_decode(base64, &size);
    if (size != sizeof(struct book_picture) || book->picture_count == BOOK_PICTURES ||
        !ledger_find_texture(webgl->ledger, context,
                             &(struct gl_call){.entry = &entry, .target = target}, &view) ||
        book->groups[view.group].picture)
        return;
    memcpy(&book->pictures[book->picture_count], pixels, size);
    book->groups[view.group].picture = ++book->picture_count;
}
