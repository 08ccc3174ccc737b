/* Builds constructors and prototypes from tables, and checks arguments. */
#include "script/binding.h"

#include "core/autorelease.h"
#include "script/stack.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#define CLASS_KEY DUK_HIDDEN_SYMBOL("class")

/* So that optional arguments read as undefined. */
enum { CONSTRUCTOR_ARGUMENTS = 4 };
enum { MAX_FUNCTIONS = 512 };

static const double MAX_NUMBER = 1e9;

void binding_push_space(const char *path)
{
    duk_push_global_object(vm);
    while (*path) {
        size_t length = strcspn(path, ".");
        if (!duk_get_prop_lstring(vm, -1, path, length)) {
            duk_pop(vm);
            duk_push_object(vm);
            duk_dup_top(vm);
            duk_put_prop_lstring(vm, -3, path, length);
        }
        duk_remove(vm, -2);
        path += length + (path[length] == '.');
    }
}

/* A function's magic number is its place here. */
static duk_c_function functions_by_magic[MAX_FUNCTIONS];

static duk_ret_t enter_function(duk_context *context)
{
    script_stack_expire();
    return functions_by_magic[duk_get_current_magic(context)](context);
}

static void put_functions(const duk_function_list_entry *functions)
{
    for (const duk_function_list_entry *at = functions; at && at->key; at++) {
        int magic = 0;
        while (functions_by_magic[magic] && functions_by_magic[magic] != at->value)
            magic++;
        assert(magic + 1 < MAX_FUNCTIONS);
        functions_by_magic[magic] = at->value;
        duk_push_c_function(vm, enter_function, at->nargs);
        duk_set_magic(vm, -1, magic);
        duk_put_prop_string(vm, -2, at->key);
    }
}

void binding_add_functions(const char *path, const duk_function_list_entry *functions)
{
    binding_push_space(path);
    put_functions(functions);
    duk_pop(vm);
}

void binding_add_methods(const struct ref_class *type, const duk_function_list_entry *methods)
{
    wrapper_push_prototype(type);
    put_functions(methods);
    duk_pop(vm);
}

static const struct binding_class *current_class(void)
{
    script_stack_expire();
    duk_push_current_function(vm);
    duk_get_prop_literal(vm, -1, CLASS_KEY);
    const struct binding_class *definition = duk_get_pointer(vm, -1);
    duk_pop_2(vm);
    return definition;
}

static duk_ret_t construct(duk_context *context)
{
    const struct binding_class *definition = current_class();
    const char *kind = definition->type->kind;
    if (!definition->create)
        vm_throw("scripts cannot create %s objects", kind);
    if (!duk_is_constructor_call(context))
        vm_throw("write new %s.%s() or %s.%s.create()", definition->space, kind, definition->space,
                 kind);
    void *object = definition->create();
    wrapper_push(object, OWNED);
    ref_drop(object);
    return 1;
}

static duk_ret_t create(duk_context *context)
{
    (void)context;
    return binding_return_object(autorelease(current_class()->create()), BORROWED);
}

static void push_class_function(duk_c_function function, const struct binding_class *definition)
{
    duk_push_c_function(vm, function, CONSTRUCTOR_ARGUMENTS);
    duk_push_pointer(vm, (void *)definition);
    duk_put_prop_literal(vm, -2, CLASS_KEY);
}

static duk_ret_t refuse_to_set(duk_context *context)
{
    /* Duktape passes a setter the key too. */
    vm_throw("%s is read-only", duk_safe_to_string(context, 1));
}

static void add_property(const struct binding_property *property)
{
    duk_push_string(vm, property->name);
    duk_push_c_function(vm, property->get, 0);
    duk_set_magic(vm, -1, property->magic);
    duk_push_c_function(vm, property->set ? property->set : refuse_to_set, 2);
    duk_set_magic(vm, -1, property->magic);
    duk_def_prop(vm, -4, DUK_DEFPROP_HAVE_GETTER | DUK_DEFPROP_HAVE_SETTER);
}

void binding_add_class(const struct binding_class *definition)
{
    const struct ref_class *type = definition->type;
    binding_push_space(definition->space);
    push_class_function(construct, definition);
    if (definition->create) {
        push_class_function(create, definition);
        duk_put_prop_literal(vm, -2, "create");
    }
    wrapper_push_prototype(type);
    put_functions(definition->methods);
    for (const struct binding_property *at = definition->properties; at && at->name; at++)
        add_property(at);
    duk_put_prop_literal(vm, -2, "prototype");
    duk_put_prop_string(vm, -2, type->kind);
    duk_pop(vm);
}

void *binding_this(const struct ref_class *type)
{
    script_stack_expire();
    duk_push_this(vm);
    void *object = wrapper_require(-1, type);
    duk_pop(vm);
    return object;
}

static _Noreturn void refuse(duk_idx_t index, const char *wanted)
{
    const char *quote = duk_is_string(vm, index) ? "\"" : "";
    vm_throw("expected %s, not %s%.40s%s", wanted, quote, duk_safe_to_string(vm, index), quote);
}

double binding_number_within(duk_idx_t index, double min, double max)
{
    if (!duk_is_number(vm, index))
        refuse(index, "a number");
    double value = duk_get_number(vm, index);
    if (isnan(value) || value < min || value > max)
        vm_throw("expected a number from %g to %g, not %s", min, max, duk_to_string(vm, index));
    return value;
}

double binding_number(duk_idx_t index)
{
    return binding_number_within(index, -MAX_NUMBER, MAX_NUMBER);
}

double binding_optional_number(duk_idx_t index, double fallback)
{
    return duk_is_undefined(vm, index) ? fallback : binding_number(index);
}

const char *binding_string(duk_idx_t index)
{
    if (!duk_is_string(vm, index))
        refuse(index, "a string");
    return duk_get_string(vm, index);
}

const char *binding_optional_string(duk_idx_t index)
{
    return duk_is_null_or_undefined(vm, index) ? NULL : binding_string(index);
}

bool binding_optional_bool(duk_idx_t index, bool fallback)
{
    if (!duk_is_undefined(vm, index) && !duk_is_boolean(vm, index))
        refuse(index, "true or false");
    return duk_get_boolean_default(vm, index, fallback);
}

void binding_require_function(duk_idx_t index)
{
    if (!duk_is_function(vm, index))
        refuse(index, "a function");
}

duk_ret_t binding_return_object(void *object, enum ownership ownership)
{
    wrapper_push(object, ownership);
    return 1;
}

duk_ret_t binding_return_number(double value)
{
    duk_push_number(vm, value);
    return 1;
}

duk_ret_t binding_return_bool(bool value)
{
    duk_push_boolean(vm, value);
    return 1;
}

duk_ret_t binding_return_string(const char *value)
{
    duk_push_string(vm, value ? value : "");
    return 1;
}

void binding_put_number(const char *key, double value)
{
    duk_push_number(vm, value);
    duk_put_prop_string(vm, -2, key);
}

void binding_append_string(const char *value)
{
    duk_push_string(vm, value);
    duk_put_prop_index(vm, -2, (duk_uarridx_t)duk_get_length(vm, -2));
}
