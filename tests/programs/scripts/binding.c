/* A little engine for scripts to call: through ctypes or LuaJIT's FFI as it is, with -DPYTHON as an
 * extension module, and with -DLUA as a host that runs SCRIPT VARIANT. */
#ifdef PYTHON
#include <Python.h>
#endif
#include "../program.h"

#include <pthread.h>

static void *volatile kept;

void start(void)
{
    new_context(EGL_NO_CONTEXT);
}

unsigned load(void)
{
    GLuint texture = new_texture(16, 16);
    glBindTexture(GL_TEXTURE_2D, 0);
    return texture;
}

void unload(unsigned texture)
{
    glDeleteTextures(1, &texture);
}

void unload_wrongly(unsigned texture)
{
    glDeleteBuffers(1, &texture);
}

void grow(void)
{
    static GLsizeiptr size;
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    glBufferData(GL_ARRAY_BUFFER, size += 100, NULL, GL_STATIC_DRAW);
}

void decode(void)
{
    kept = malloc(10000);
}

static void *load_and_leave(void *share)
{
    EGLContext context = new_context(share);
    load();
    eglReleaseThread();
    eglDestroyContext(display(), context);
    return NULL;
}

void load_on_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, load_and_leave, eglGetCurrentContext());
    pthread_join(thread, NULL);
}

#if defined(PYTHON)

static PyObject *python_load(PyObject *module, PyObject *unused)
{
    return PyLong_FromLong(load());
}

PyMODINIT_FUNC PyInit_binding(void)
{
    static PyMethodDef methods[] = {{"load", python_load, METH_NOARGS}, {0}};
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, "binding", .m_methods = methods};
    return PyModule_Create(&module);
}

#elif defined(LUA)

#include <lauxlib.h>
#include <lualib.h>

static int free_image(lua_State *state)
{
    unload(*(unsigned *)lua_touserdata(state, 1));
    return 0;
}

/* Its texture goes when it is collected. */
static int new_image(lua_State *state)
{
    *(unsigned *)lua_newuserdata(state, sizeof(unsigned)) = load();
    luaL_getmetatable(state, "image");
    lua_setmetatable(state, -2);
    return 1;
}

static int decode_image(lua_State *state)
{
    decode();
    return 0;
}

int main(int argc, char **argv)
{
    lua_State *state = luaL_newstate();
    luaL_openlibs(state);
    luaL_newmetatable(state, "image");
    lua_pushcfunction(state, free_image);
    lua_setfield(state, -2, "__gc");
    lua_register(state, "new_image", new_image);
    lua_register(state, "decode", decode_image);
    start();
    REQUIRE(argc == 3 && luaL_dofile(state, argv[1]) == 0);
    for (int cycle = 0; cycle < 24; cycle++) {
        lua_getglobal(state, argv[2]);
        lua_call(state, 0, 0);
        puts("cycle done");
    }
    return 0;
}

#endif
