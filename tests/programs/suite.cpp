// A GoogleTest suite. Each set of tests has a context of its own, and textures can be deleted late.
#include "program.h"

#include <gtest/gtest.h>

static GLuint load(int side)
{
    GLuint texture = new_texture(side, side);
    glBindTexture(GL_TEXTURE_2D, 0);
    return texture;
}

class Widgets : public testing::Test
{
  protected:
    static void SetUpTestSuite()
    {
        new_context(EGL_NO_CONTEXT);
        load(256);
    }

    static void TearDownTestSuite()
    {
        EGLContext context = eglGetCurrentContext();
        eglReleaseThread();
        eglDestroyContext(display(), context);
    }

    static void delete_later(GLuint texture)
    {
        static GLuint doomed;
        glDeleteTextures(1, &doomed);
        doomed = texture;
    }
};
using Panels = Widgets;

TEST_F(Widgets, Button)
{
    GLuint texture = load(32);
    glDeleteTextures(1, &texture);
}

TEST_F(Widgets, Skipped)
{
    GTEST_SKIP();
}

TEST_F(Widgets, Label)
{
    load(64); // Never deleted.
}

TEST_F(Panels, Left)
{
    delete_later(load(16));
}

TEST_F(Panels, Right)
{
    delete_later(load(8));
}
