/* cc.moveTo and the other actions, which the script owns, and the node methods that run them. */
#include "scene/action_manager.h"
#include "script/binding.h"
#include "script/callback.h"
#include "script/stack.h"

enum { MAX_SECONDS = 1000000, MAX_TIMES = 1000000 };

static const struct {
    const char *name;
    struct tween tween;
    int arguments; /* After the duration. Values beyond them are those of `tween`. */
} tweens[] = {
    {"delayTime", {0}, 0},
    {"moveTo", {.first = NODE_X, .count = 2}, 2},
    {"moveBy", {.first = NODE_X, .count = 2, .relative = true}, 2},
    {"scaleTo", {.first = NODE_SCALE_X, .count = 2}, 2},
    {"rotateTo", {.first = NODE_ROTATION, .count = 1}, 1},
    {"rotateBy", {.first = NODE_ROTATION, .count = 1, .relative = true}, 1},
    {"fadeTo", {.first = NODE_OPACITY, .count = 1}, 1},
    {"fadeIn", {.first = NODE_OPACITY, .count = 1, .values = {255}}, 0},
    {"fadeOut", {.first = NODE_OPACITY, .count = 1}, 0},
};

/* The wrapper owns it from the start, so an exception after this leaks nothing. */
static struct action *push_action(enum action_type type, const char *name)
{
    struct action *action = action_new(type, name);
    wrapper_push(action, OWNED);
    ref_drop(action);
    return action;
}

static duk_ret_t create_tween(duk_context *context)
{
    script_stack_expire();
    int row = duk_get_current_magic(context);
    struct tween tween = tweens[row].tween;
    tween.seconds = binding_number_within(0, 0, MAX_SECONDS);
    if (tween.first == NODE_SCALE_X && duk_is_undefined(context, 2))
        duk_copy(context, 1, 2);
    for (int i = 0; i < tweens[row].arguments; i++)
        tween.values[i] = (float)binding_number(1 + i);
    push_action(ACTION_TWEEN, tweens[row].name)->tween = tween;
    return 1;
}

static duk_ret_t call_func(duk_context *context)
{
    (void)context;
    binding_require_function(0);
    push_action(ACTION_CALL, "callFunc");
    callback_set(0);
    return 1;
}

static duk_ret_t remove_self(duk_context *context)
{
    (void)context;
    push_action(ACTION_REMOVE_SELF, "removeSelf");
    return 1;
}

/* Its parts are the first `count` arguments. */
static struct action *push_composite(enum action_type type, const char *name, int count)
{
    struct action *action = push_action(type, name);
    struct error error;
    for (int i = 0; i < count; i++)
        vm_check(action_add_part(action, wrapper_require(i, &action_class), &error), &error);
    return action;
}

static duk_ret_t sequence(duk_context *context)
{
    push_composite(ACTION_SEQUENCE, "sequence", duk_get_top(context));
    return 1;
}

static duk_ret_t spawn(duk_context *context)
{
    push_composite(ACTION_SPAWN, "spawn", duk_get_top(context));
    return 1;
}

static duk_ret_t repeat(duk_context *context)
{
    (void)context;
    int times = (int)binding_number_within(1, 1, MAX_TIMES);
    push_composite(ACTION_REPEAT, "repeat", 1)->times = times;
    return 1;
}

static duk_ret_t repeat_forever(duk_context *context)
{
    (void)context;
    push_composite(ACTION_REPEAT, "repeatForever", 1);
    return 1;
}

static duk_ret_t run_action(duk_context *context)
{
    (void)context;
    struct node *node = binding_this_node();
    actions_run(node, wrapper_require(0, &action_class));
    return 1;
}

static duk_ret_t stop_action(duk_context *context)
{
    (void)context;
    struct node *node = binding_this_node();
    actions_stop_node(node, wrapper_require(0, &action_class));
    return 0;
}

static duk_ret_t stop_all_actions(duk_context *context)
{
    (void)context;
    actions_stop_node(binding_this_node(), NULL);
    return 0;
}

static duk_ret_t count_actions(duk_context *context)
{
    (void)context;
    return binding_return_number((double)actions_count(binding_this_node()));
}

void bind_actions(void)
{
    static const duk_function_list_entry functions[] = {
        {"callFunc", call_func, 1},
        {"removeSelf", remove_self, 0},
        {"sequence", sequence, DUK_VARARGS},
        {"spawn", spawn, DUK_VARARGS},
        {"repeat", repeat, 2},
        {"repeatForever", repeat_forever, 1},
        {0},
    };
    static const duk_function_list_entry node_methods[] = {
        {"runAction", run_action, 1},
        {"stopAction", stop_action, 1},
        {"stopAllActions", stop_all_actions, 0},
        {"getNumberOfRunningActions", count_actions, 0},
        {0},
    };
    binding_add_functions("cc", functions);
    binding_add_methods(&node_class.ref, node_methods);
    binding_push_space("cc");
    for (size_t i = 0; i < sizeof(tweens) / sizeof(tweens[0]); i++) {
        duk_push_c_function(vm, create_tween, 3);
        duk_set_magic(vm, -1, (int)i);
        duk_put_prop_string(vm, -2, tweens[i].name);
    }
    duk_pop(vm);
}
