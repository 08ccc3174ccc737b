/* One variant for each rule of GL's about when objects live and how large they are.
 * test_ledger.py has what each must leave behind in a cycle. */
#include "program.h"

#define EXTENSION(type, name) ((type)eglGetProcAddress(#name))

static GLuint bind_new(GLenum target)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    return texture;
}

static GLuint new_buffer(int size)
{
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, size, NULL, GL_STATIC_DRAW);
    return buffer;
}

static void expect_error(GLenum error)
{
    REQUIRE(glGetError() == error);
}

static void mip_chain(int cycle)
{
    bind_new(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 11, GL_RGBA8, 1024, 1024);
}

static void odd_mipmaps(int cycle)
{
    bind_new(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 300, 200, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL);
    glGenerateMipmap(GL_TEXTURE_2D);
}

static void limited_mipmaps(int cycle)
{
    new_texture(16, 16);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 1);
    glGenerateMipmap(GL_TEXTURE_2D);
}

static void automatic_mipmaps(int cycle)
{
    bind_new(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
    glTexImage2D(GL_TEXTURE_2D, 0, 4, 4, 4, 0, GL_RGBA, GL_FLOAT, NULL);
}

static void cube(int cycle)
{
    GLuint texture;
    glCreateTextures(GL_TEXTURE_CUBE_MAP, 1, &texture);
    glTextureStorage2D(texture, 9, GL_RGBA16F, 256, 256);
}

static void array(int cycle)
{
    bind_new(GL_TEXTURE_2D_ARRAY);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 7, GL_RGBA8, 64, 64, 10);
}

static void row_array(int cycle)
{
    bind_new(GL_TEXTURE_1D_ARRAY);
    glTexStorage2D(GL_TEXTURE_1D_ARRAY, 3, GL_R8, 4, 10);
}

static void volume(int cycle)
{
    bind_new(GL_TEXTURE_3D);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_R8, 64, 32, 16, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    glGenerateMipmap(GL_TEXTURE_3D);
}

static void multisample(int cycle)
{
    GLuint renderbuffer;
    glCreateRenderbuffers(1, &renderbuffer);
    glNamedRenderbufferStorageMultisample(renderbuffer, 4, GL_DEPTH24_STENCIL8, 192, 108);
    bind_new(GL_TEXTURE_2D_MULTISAMPLE);
    glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, GL_RGBA8, 8, 8, GL_TRUE);
}

static void dxt1(int cycle)
{
    bind_new(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 9, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 256, 256);
}

static void astc(int cycle)
{
    bind_new(GL_TEXTURE_2D);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA_ASTC_6x6_KHR, 1000, 500, 0, 224448,
                           NULL);
}

/* Mesa takes MESA_ycbcr_texture's format, whose name does not give its size. */
static void unknown_format(int cycle)
{
    bind_new(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_YCBCR_MESA, 8, 8, 0, GL_YCBCR_MESA,
                 GL_UNSIGNED_SHORT_8_8_MESA, NULL);
}

static void specified_again(int cycle)
{
    new_texture(64, 64);
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 32, 32, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, 4, 4, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_RGBA8, 512, 512, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glNamedBufferData(new_buffer(1000), 10, NULL, GL_STATIC_DRAW);
}

static void failed_calls(int cycle)
{
    bind_new(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 64, 64, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    /* The unread error must neither be lost nor be taken for this call's. */
    new_buffer(100);
    glEnable(GL_TEXTURE_WIDTH);
    expect_error(GL_INVALID_OPERATION);
}

static void texture_zero(int cycle)
{
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, cycle, 16, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
}

static void made_by_binding(int cycle)
{
    glBindBuffer(GL_ARRAY_BUFFER, 1000 + cycle);
    glBufferData(GL_ARRAY_BUFFER, 100, NULL, GL_STATIC_DRAW);
    EXTENSION(PFNGLTEXTUREIMAGE2DEXTPROC, glTextureImage2DEXT)
    (1000 + cycle, GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
}

/* Each cycle's texture has the same name, and the old ones live on in their framebuffers. */
static void reused_name(int cycle)
{
    GLuint texture = 7, framebuffer;
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    glDeleteTextures(1, &texture);
}

static void other_unit(int cycle)
{
    glActiveTexture(GL_TEXTURE3);
    bind_new(GL_TEXTURE_2D);
    glActiveTexture(GL_TEXTURE0);
    GLuint small = new_texture(1, 1);
    glActiveTexture(GL_TEXTURE3);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
    glDeleteTextures(1, &small);
}

static void held_by_vertex_array(int cycle)
{
    GLuint vertex_array, buffers[] = {new_buffer(100), new_buffer(10)};
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glVertexAttribPointer(2, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glDeleteBuffers(1, &buffers[1]);
    glBindVertexArray(0);
    glDeleteBuffers(1, &buffers[0]);
}

static void held_by_buffer_texture(int cycle)
{
    GLuint buffer = new_buffer(400);
    bind_new(GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, buffer);
    glDeleteBuffers(1, &buffer);
}

static void held_by_feedback(int cycle)
{
    GLuint feedback, buffer = new_buffer(400);
    glCreateTransformFeedbacks(1, &feedback);
    glTransformFeedbackBufferBase(feedback, 0, buffer);
    glDeleteBuffers(1, &buffer);
}

static void held_by_program(int cycle)
{
    GLuint program = glCreateProgram(), shader = glCreateShader(GL_VERTEX_SHADER);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static void held_by_pipeline(int cycle)
{
    const char *source = "#version 330\nout vec4 color; void main() { color = vec4(1); }";
    GLuint pipeline, program = glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &source);
    glCreateProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, program);
    glDeleteProgram(program);
}

static void held_by_other_context(int cycle)
{
    static EGLContext other;
    EGLContext own = eglGetCurrentContext();
    if (!other)
        other = new_context(own);
    use_context(other);
    glActiveTexture(GL_TEXTURE0 + cycle);
    GLuint texture = new_texture(4, 4);
    use_context(own);
    glDeleteTextures(1, &texture);
}

static void wrong_context(int cycle)
{
    static EGLContext other;
    EGLContext own = eglGetCurrentContext();
    GLuint vertex_array;
    glGenVertexArrays(1, &vertex_array);
    if (!other)
        other = new_context(own);
    use_context(other);
    glDeleteVertexArrays(1, &vertex_array);
    use_context(own);
}

static void view(int cycle)
{
    GLuint original = bind_new(GL_TEXTURE_2D), small;
    glTexStorage2D(GL_TEXTURE_2D, 3, GL_RGBA8, 4, 4);
    glGenTextures(1, &small);
    glTextureView(small, GL_TEXTURE_2D, original, GL_RGBA8, 2, 1, 0, 1);
    glDeleteTextures(1, &original);
}

/* The storage outlives its source, the image, and the share group that made it. */
static void image_sibling(int cycle)
{
    EGLContext own = eglGetCurrentContext(), other = new_context(EGL_NO_CONTEXT);
    GLuint source = new_texture(16, 16);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    EGLImage image =
        eglCreateImage(display(), other, EGL_GL_TEXTURE_2D, (EGLClientBuffer)(size_t)source, NULL);
    use_context(own);
    bind_new(GL_TEXTURE_2D);
    EXTENSION(PFNGLEGLIMAGETARGETTEXTURE2DOESPROC, glEGLImageTargetTexture2DOES)
    (GL_TEXTURE_2D, image);
    REQUIRE(eglDestroyImage(display(), image) && eglDestroyContext(display(), other));
}

static void destroyed_while_current(int cycle)
{
    EGLContext own = eglGetCurrentContext();
    eglDestroyContext(display(), new_context(EGL_NO_CONTEXT));
    new_texture(4, 4);
    use_context(own);
}

static void surface(int cycle)
{
    EGLConfig config;
    EGLint count;
    eglChooseConfig(display(),
                    (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                               EGL_OPENGL_BIT, EGL_NONE},
                    &config, 1, &count);
    const EGLint size[] = {EGL_WIDTH, 4, EGL_HEIGHT, 4, EGL_NONE};
    REQUIRE(eglCreatePbufferSurface(display(), config, size));
    REQUIRE(eglDestroySurface(display(), eglCreatePbufferSurface(display(), config, size)));
    REQUIRE(eglCreateSync(display(), EGL_SYNC_FENCE, NULL));
}

static void terminated(int cycle)
{
    new_texture(4, 4);
    surface(cycle);
    eglTerminate(display());
    new_context(EGL_NO_CONTEXT);
}

/* The list's calls act when it is called, on whichever texture is bound by then. */
static void display_list(int cycle)
{
    GLuint list = glGenLists(1), first = new_texture(1, 1);
    glNewList(list, GL_COMPILE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBegin(GL_POINTS);
    glEnd();
    glEndList();
    glDeleteTextures(1, &first);
    bind_new(GL_TEXTURE_2D);
    glCallList(list);
    glGetError(); /* Drawing fails without a framebuffer. */
    GLint width;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    REQUIRE(width == 8);
}

static void attribute_stack(int cycle)
{
    bind_new(GL_TEXTURE_2D);
    glPushAttrib(GL_TEXTURE_BIT);
    GLuint passing = new_texture(1, 1);
    glPopAttrib();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glDeleteTextures(1, &passing);
}

static void legacy_names(int cycle)
{
    GLuint program;
    glDeleteLists(glGenLists(5), 2);
    EXTENSION(PFNGLGENPROGRAMSARBPROC, glGenProgramsARB)(1, &program);
    glDeleteProgram(glCreateProgram());
}

static void assembly_made_by_binding(int cycle)
{
    GLuint kept = 2 * cycle, deleted = kept + 1;
    EXTENSION(PFNGLBINDPROGRAMARBPROC, glBindProgramARB)(GL_VERTEX_PROGRAM_ARB, kept);
    EXTENSION(PFNGLBINDPROGRAMARBPROC, glBindProgramARB)(GL_VERTEX_PROGRAM_ARB, deleted);
    EXTENSION(PFNGLDELETEPROGRAMSARBPROC, glDeleteProgramsARB)(1, &deleted);
    glDeleteProgram(glCreateProgram());
}

static void memory_objects(int cycle)
{
    GLuint names[3];
    EXTENSION(PFNGLCREATEMEMORYOBJECTSEXTPROC, glCreateMemoryObjectsEXT)(3, names);
    EXTENSION(PFNGLDELETEMEMORYOBJECTSEXTPROC, glDeleteMemoryObjectsEXT)(1, names);
}

static void extension_objects(int cycle)
{
    GLuint first = EXTENSION(PFNGLGENFRAGMENTSHADERSATIPROC, glGenFragmentShadersATI)(2);
    EXTENSION(PFNGLBINDFRAGMENTSHADERATIPROC, glBindFragmentShaderATI)(first);
    EXTENSION(PFNGLDELETEFRAGMENTSHADERATIPROC, glDeleteFragmentShaderATI)(first);
    char name[32];
    snprintf(name, sizeof(name), "/level%d", cycle);
    PFNGLNAMEDSTRINGARBPROC store = EXTENSION(PFNGLNAMEDSTRINGARBPROC, glNamedStringARB);
    store(GL_SHADER_INCLUDE_ARB, -1, name, -1, "");
    store(GL_SHADER_INCLUDE_ARB, 4, name, -1, "");
    EXTENSION(PFNGLDELETENAMEDSTRINGARBPROC, glDeleteNamedStringARB)(-1, "/lev");
}

static void stage_that_a_program_lacks(int cycle)
{
    const char *source = "#version 330\nout vec4 color; void main() { color = vec4(1); }";
    GLuint pipeline, program = glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &source);
    glCreateProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_ALL_SHADER_BITS, program);
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, 0);
    glDeleteProgram(program);
    REQUIRE(!glIsProgram(program));
}

static void multi_bind(int cycle)
{
    GLuint textures[] = {bind_new(GL_TEXTURE_2D), 999999, bind_new(GL_TEXTURE_2D)};
    glBindTextures(0, 3, textures);
    expect_error(GL_INVALID_OPERATION);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
    glDeleteTextures(1, &textures[2]);
}

MAIN(VARIANT(mip_chain), VARIANT(odd_mipmaps), VARIANT(limited_mipmaps), VARIANT(automatic_mipmaps),
     VARIANT(cube), VARIANT(array), VARIANT(row_array), VARIANT(volume), VARIANT(multisample),
     VARIANT(dxt1), VARIANT(astc), VARIANT(unknown_format), VARIANT(specified_again),
     VARIANT(failed_calls), VARIANT(texture_zero), VARIANT(made_by_binding), VARIANT(reused_name),
     VARIANT(other_unit), VARIANT(held_by_vertex_array), VARIANT(held_by_buffer_texture),
     VARIANT(held_by_feedback), VARIANT(held_by_program), VARIANT(held_by_pipeline),
     VARIANT(held_by_other_context), VARIANT(wrong_context), VARIANT(view), VARIANT(image_sibling),
     VARIANT(destroyed_while_current), VARIANT(surface), VARIANT(terminated), VARIANT(display_list),
     VARIANT(attribute_stack), VARIANT(legacy_names), VARIANT(stage_that_a_program_lacks),
     VARIANT(multi_bind), VARIANT(assembly_made_by_binding), VARIANT(memory_objects),
     VARIANT(extension_objects))
