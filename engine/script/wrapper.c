/* Keeps script objects and engine objects alive for each other. */
#include "script/wrapper.h"

#include "core/memory.h"
#include "script/callback.h"
#include "script/stack.h"

#define WRAPPER_KEY DUK_HIDDEN_SYMBOL("wrapper")
#define TIED_KEY DUK_HIDDEN_SYMBOL("tied")

enum { NO_SLOT = -1 };

/* Lives as long as its script object. */
struct wrapper {
    void *object;    /* Duktape's heap pointer. */
    struct ref *ref; /* NULL once freed. */
    const struct ref_class *type;
    char *label; /* Set once freed, for messages. */
    bool owns;
    int by_hand; /* Unmatched calls of retain(). */
    int root_slot;
    struct wrapper *next_collected;
};

static struct {
    /* A script array. A free slot holds the index of the next, so it never needs to shrink. */
    void *roots;
    int first_free_slot;
    int slot_count;
    void *finalizer;
    struct wrapper *collected;
} state;

static void root(struct wrapper *wrapper)
{
    duk_push_heapptr(vm, state.roots);
    duk_push_heapptr(vm, wrapper->object);
    wrapper->root_slot = state.first_free_slot;
    if (wrapper->root_slot == NO_SLOT) {
        wrapper->root_slot = state.slot_count++;
    } else {
        duk_get_prop_index(vm, -2, (duk_uarridx_t)wrapper->root_slot);
        state.first_free_slot = duk_get_int(vm, -1);
        duk_pop(vm);
    }
    duk_put_prop_index(vm, -2, (duk_uarridx_t)wrapper->root_slot);
    duk_pop(vm);
}

/* This may finalize the wrapper. */
static void unroot(struct wrapper *wrapper)
{
    int slot = wrapper->root_slot;
    wrapper->root_slot = NO_SLOT;
    duk_push_heapptr(vm, state.roots);
    duk_push_int(vm, state.first_free_slot);
    state.first_free_slot = slot;
    duk_put_prop_index(vm, -2, (duk_uarridx_t)slot);
    duk_pop(vm);
}

static void update_root(struct ref *ref)
{
    struct wrapper *wrapper = ref->script;
    if (!wrapper)
        return;
    bool held = ref->count > ref->ties + (wrapper->owns ? 1 : 0);
    if (held && wrapper->root_slot == NO_SLOT)
        root(wrapper);
    else if (!held && wrapper->root_slot != NO_SLOT)
        unroot(wrapper);
}

static void push_tied_set(const struct wrapper *keeper)
{
    duk_push_heapptr(vm, keeper->object);
    if (!duk_get_prop_literal(vm, -1, TIED_KEY)) {
        duk_pop(vm);
        duk_push_bare_object(vm);
        duk_dup_top(vm);
        vm_put_hidden(-3, TIED_KEY);
    }
    duk_remove(vm, -2);
}

static void tie_changed(struct ref *keeper, struct ref *ref, bool tied)
{
    if (!keeper->script) {
        update_root(ref);
        return;
    }
    /* On the stack, both outlive any collection that the lines below set off. */
    duk_push_heapptr(vm, ((struct wrapper *)keeper->script)->object);
    wrapper_push(ref, BORROWED);
    push_tied_set(keeper->script);
    duk_push_pointer(vm, ref);
    if (tied) {
        duk_dup(vm, -3);
        duk_put_prop(vm, -3);
    } else {
        duk_del_prop(vm, -2);
    }
    update_root(ref);
    duk_pop_3(vm);
}

static void invalidated(struct ref *ref)
{
    struct wrapper *wrapper = ref->script;
    if (!wrapper || !wrapper->owns)
        return;
    wrapper->owns = false;
    ref_drop(ref);
}

/* Its count is 0, so it is not rooted. */
static void freeing(struct ref *ref)
{
    struct wrapper *wrapper = ref->script;
    if (!wrapper)
        return;
    ref->script = NULL;
    wrapper->ref = NULL;
    wrapper->label = memory_copy_string(ref->label);
}

static struct wrapper *wrapper_at(duk_context *context, duk_idx_t index)
{
    if (!duk_is_object(context, index))
        return NULL;
    duk_get_prop_literal(context, index, WRAPPER_KEY);
    struct wrapper *wrapper = duk_get_pointer(context, -1);
    duk_pop(context);
    /* An object that inherits from a wrapper sees its property too. */
    return wrapper && wrapper->object == duk_get_heapptr(context, index) ? wrapper : NULL;
}

/* Duktape may run this at any allocation, so it must not free engine objects. */
static duk_ret_t finalize(duk_context *context)
{
    script_stack_expire();
    struct wrapper *wrapper = wrapper_at(context, 0);
    if (!wrapper)
        return 0;
    duk_push_literal(context, WRAPPER_KEY);
    duk_push_pointer(context, NULL);
    duk_def_prop(context, 0, DUK_DEFPROP_HAVE_VALUE | DUK_DEFPROP_FORCE);
    if (wrapper->ref)
        wrapper->ref->script = NULL;
    if (wrapper->owns || wrapper->by_hand > 0) {
        wrapper->next_collected = state.collected;
        state.collected = wrapper;
    } else {
        free(wrapper->label);
        free(wrapper);
    }
    return 0;
}

bool wrappers_release_collected(void)
{
    bool any = state.collected != NULL;
    while (state.collected) {
        struct wrapper *wrapper = state.collected;
        state.collected = wrapper->next_collected;
        for (; wrapper->by_hand > 0; wrapper->by_hand--)
            ref_release(NULL, wrapper->ref);
        if (wrapper->owns)
            ref_drop(wrapper->ref);
        free(wrapper);
    }
    return any;
}

/* Pops the top value into the stash, and returns its heap pointer. */
static void *keep(const char *key)
{
    void *object = duk_get_heapptr(vm, -1);
    duk_push_heap_stash(vm);
    duk_swap_top(vm, -2);
    duk_put_prop_string(vm, -2, key);
    duk_pop(vm);
    return object;
}

void wrappers_init(void)
{
    duk_push_bare_array(vm);
    state.roots = keep("roots");
    state.first_free_slot = NO_SLOT;
    state.slot_count = 0;
    duk_push_c_function(vm, finalize, 1);
    state.finalizer = keep("finalizer");
    ref_observe(&(struct ref_observer){
        .before_report = script_stack_refresh,
        .count_changed = update_root,
        .tie_changed = tie_changed,
        .invalidated = invalidated,
        .freeing = freeing,
        .call = callback_call,
    });
}

void wrappers_finish(void)
{
    ref_observe(NULL);
    wrappers_release_collected();
}

void wrapper_push_prototype(const struct ref_class *type)
{
    const char *key = type ? type->kind : "Ref";
    duk_push_heap_stash(vm);
    bool known = duk_get_prop_string(vm, -1, key);
    duk_remove(vm, -2);
    if (known)
        return;
    duk_pop(vm);
    duk_push_object(vm);
    if (type) {
        wrapper_push_prototype(type->base);
        duk_set_prototype(vm, -2);
    }
    duk_dup_top(vm);
    keep(key);
}

static void push_new(struct ref *ref)
{
    duk_push_object(vm);
    wrapper_push_prototype(ref->type);
    duk_set_prototype(vm, -2);
    struct wrapper *wrapper = memory_alloc(1, sizeof(*wrapper));
    *wrapper = (struct wrapper){
        .object = duk_get_heapptr(vm, -1), .ref = ref, .type = ref->type, .root_slot = NO_SLOT};
    duk_push_pointer(vm, wrapper);
    duk_put_prop_literal(vm, -2, WRAPPER_KEY);
    duk_push_heapptr(vm, state.finalizer);
    duk_set_finalizer(vm, -2);
    ref->script = wrapper;
}

void wrapper_push(void *object, enum ownership ownership)
{
    struct ref *ref = object;
    if (!ref) {
        duk_push_null(vm);
        return;
    }
    if (ref->script)
        duk_push_heapptr(vm, ((struct wrapper *)ref->script)->object);
    else
        push_new(ref);
    struct wrapper *wrapper = ref->script;
    if (ownership == OWNED && !wrapper->owns && !ref->invalid) {
        wrapper->owns = true;
        ref_take(ref);
    }
    update_root(ref);
}

bool wrapper_is(duk_idx_t index)
{
    return wrapper_at(vm, index) != NULL;
}

struct ref *wrapper_peek(duk_idx_t index)
{
    const struct wrapper *wrapper = wrapper_at(vm, index);
    return wrapper && wrapper->ref && wrapper->ref->count > 0 ? wrapper->ref : NULL;
}

static _Noreturn void throw_about(const struct wrapper *wrapper, const char *fault,
                                  const char *advice)
{
    const char *label = wrapper->ref ? wrapper->ref->label : wrapper->label;
    if (label)
        vm_throw("%s %s \"%s\"%s", fault, wrapper->type->kind, label, advice);
    vm_throw("%s %s%s", fault, wrapper->type->kind, advice);
}

struct ref *wrapper_require_alive(duk_idx_t index)
{
    const struct wrapper *wrapper = wrapper_at(vm, index);
    if (!wrapper)
        vm_throw("expected an engine object");
    if (!wrapper->ref || wrapper->ref->count == 0)
        throw_about(wrapper, "use of a destroyed", "");
    return wrapper->ref;
}

void *wrapper_require(duk_idx_t index, const struct ref_class *type)
{
    const struct wrapper *wrapper = wrapper_at(vm, index);
    if (!wrapper && type)
        vm_throw("expected %s, not %.40s", type->kind, duk_safe_to_string(vm, index));
    struct ref *ref = wrapper_require_alive(index);
    if (ref->invalid)
        throw_about(ref->script, "use of a destroyed", "");
    if (type && !ref_is(ref, type))
        vm_throw("expected %s, not %s", type->kind, ref->type->kind);
    return ref;
}

void wrapper_retain_by_hand(struct ref *ref)
{
    ((struct wrapper *)ref->script)->by_hand++;
    ref_retain(NULL, ref);
}

struct ref *wrapper_give_up_by_hand(struct ref *ref)
{
    struct wrapper *wrapper = ref->script;
    if (wrapper->by_hand == 0)
        throw_about(wrapper, "over-release of", ": there is no retain() to undo");
    wrapper->by_hand--;
    ref_take(ref);
    ref_release(NULL, ref);
    return ref;
}
