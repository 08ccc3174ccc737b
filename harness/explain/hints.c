/* hints.c: see hints.h. */
#include "explain/hints.h"

#include "explain/clues.h"
#include "model/each.h"
#include "naming/objects.h"

struct evidence {
    const struct cause *cause;
    const struct recording *recording;
    struct stacks *stacks;
    GPtrArray *blamed;            /* Of struct frame. */
    const struct group *group;    /* The main leak's. */
    const struct link *outermost; /* NULL: nothing is known to hold it. */
};

static char *dropped_container(const struct evidence *evidence)
{
    const struct group *outermost = evidence->group;
    for (guint i = 0; i < evidence->cause->chain->len; i++) {
        const struct link *link = &g_array_index(evidence->cause->chain, struct link, i);
        if (link->suspect && link->holder->dropped_by)
            outermost = link->holder;
    }
    if (!outermost->dropped_by)
        return NULL;
    stacks_fill(evidence->stacks, outermost->dropped_by, evidence->blamed);
    g_autofree char *container = naming_group(outermost->dropped_by);
    g_autofree char *place = stacks_place(evidence->stacks, outermost->dropped_by);
    return g_strdup_printf("their %s (%s) was dropped without %s", container, place,
                           outermost->skipped_call ? outermost->skipped_call : "being emptied");
}

static char *missed_delete(const struct evidence *evidence)
{
    FOR_EACH (struct suspect, suspect, evidence->cause->suspects) {
        const struct group *mistake = suspect->leak->missed_delete;
        if (!mistake)
            continue;
        stacks_fill(evidence->stacks, mistake, evidence->blamed);
        g_autofree char *place = stacks_place(evidence->stacks, mistake);
        const char *noun = kind_infos[suspect->leak->kind].noun;
        if (mistake->flags & GROUP_NO_CONTEXT)
            return g_strdup_printf("%s (%s) is called with no current context, so it does nothing; "
                                   "delete the %s on a thread that has one",
                                   mistake->name, place, noun);
        if (mistake->flags & GROUP_WRONG_CONTEXT)
            return g_strdup_printf("%s (%s) is called in another context, which cannot see the %s",
                                   mistake->name, place, noun);
        return g_strdup_printf(
            "%s (%s) is given the name of the %s, which is the wrong kind of object for it",
            mistake->name, place, noun);
    }
    return NULL;
}

static char *retained(const struct evidence *evidence)
{
    const struct link *link = evidence->outermost;
    if (!link || link->suspect || (link->holder && link->holder->kind != KIND_TRACKED))
        return NULL;
    g_autofree char *place = stacks_place(evidence->stacks, link->hold);
    if (!link->holder)
        return g_strdup_printf("the retain at %s has no release", place);
    g_autofree char *holder = naming_group(link->holder);
    if (evidence->cause->main->leak->screen)
        return g_strdup_printf("the %s is still there, and retains it at %s", holder, place);
    return g_strdup_printf("the %s outlives the cycle, and never releases what it retains at %s",
                           holder, place);
}

static char *still_attached(const struct evidence *evidence)
{
    const struct group *group = evidence->group;
    if (!(group->flags & GROUP_DELETED))
        return NULL;
    const char *noun = kind_infos[group->kind].noun;
    if (evidence->cause->chain->len == 0)
        return g_strdup_printf(
            "the %s was destroyed while current, and its thread never released it", noun);
    const struct link *link = &g_array_index(evidence->cause->chain, struct link, 0);
    if (!link->holder)
        return NULL;
    const char *holder = kind_infos[link->holder->kind].noun;
    if (link->holder->kind == KIND_TEXTURE && group->kind == KIND_TEXTURE)
        return g_strdup("the texture is deleted, but a view of it keeps all of its storage");
    if (link->holder->kind == KIND_CONTEXT)
        return g_strdup_printf("the %s is deleted, but still bound in another context", noun);
    return g_strdup_printf(
        "the %s is deleted, but still attached to the %s; delete that too, or detach it first",
        noun, holder);
}

static char *dropped_by_script(const struct evidence *evidence)
{
    const struct kind_info *info = &kind_infos[evidence->group->kind];
    if (!(evidence->group->flags & GROUP_DROPPED))
        return NULL;
    g_auto(GStrv) words = g_strsplit(info->noun, " ", -1);
    for (char **word = words; *word; word++)
        **word = g_ascii_toupper(**word);
    g_autofree char *type = g_strjoinv("", words);
    return g_strdup_printf("dropped without delete%s(), or the library's dispose() or destroy(): "
                           "nothing holds it, but only a late garbage collection frees it",
                           type);
}

static char *held_by_script(const struct evidence *evidence)
{
    if (evidence->group->kind == KIND_CONTEXT)
        return NULL;
    FOR_EACH (struct group, retainer, evidence->recording->groups) {
        if (retainer->kind != KIND_RETAINER || retainer->held != evidence->group || !retainer->name)
            continue;
        int length = (int)strcspn(retainer->name, "[ ");
        return retainer->script
                   ? g_strdup_printf("%.*s keeps what it is given: take that out to use it again, "
                                     "or destroy it and the %s instead of keeping it",
                                     length, retainer->name, kind_infos[evidence->group->kind].noun)
                   : g_strdup("it is never deleted: look for a dispose(), destroy() or removal "
                              "that is missing for what its holder keeps");
    }
    return NULL;
}

static char *from_clues(const struct evidence *evidence)
{
    return clues_hint(evidence->cause, evidence->recording, evidence->stacks, evidence->blamed);
}

static char *from_the_leak_alone(const struct evidence *evidence)
{
    const struct leak *leak = evidence->cause->main->leak;
    if (evidence->cause->is_cycle)
        return g_strdup("these objects retain each other, so none is ever freed");
    if (leak->count.rate == 0 && leak->is_level)
        return g_strdup_printf("their number stays the same: one %s keeps growing",
                               kind_infos[leak->kind].noun);
    if (leak->kind == KIND_IMAGE && leak->bytes.rate > 0)
        return g_strdup(
            "its source is deleted, but the image keeps the storage until eglDestroyImage");
    if (leak->kind == KIND_STACK)
        return g_strdup("the thread has ended, but keeps its stack until it is joined or detached");
    if (leak->kind == KIND_ZOMBIE)
        return g_strdup("the child has ended, but its parent never waits for it");
    if (leak->kind == KIND_SHARED)
        return g_strdup(
            "nothing maps it, but it lasts until shm_unlink or IPC_RMID, even after the program");
    if (leak->kind == KIND_CONTEXT && !evidence->group->site)
        return g_strdup("a WebGL context lasts for as long as anything refers to it or to its "
                        "canvas, and Chromium allows 16");
    bool is_owner = leak->kind == KIND_CONTEXT || leak->kind == KIND_DESCRIPTOR_POOL ||
                    leak->kind == KIND_COMMAND_POOL;
    if (is_owner && evidence->cause->suspects->len > 1)
        return g_strdup_printf("the %s is never destroyed, and keeps all that was made in it",
                               evidence->group->name ? evidence->group->name : "context");
    return NULL;
}

char *hint_for(const struct cause *cause, const struct recording *recording, struct stacks *stacks,
               GPtrArray *blamed)
{
    /* The most telling first. */
    static char *(*const rules[])(const struct evidence *) = {
        dropped_container, missed_delete,  retained,   still_attached,
        dropped_by_script, held_by_script, from_clues, from_the_leak_alone,
    };
    guint links = cause->chain->len;
    const struct evidence evidence = {
        cause,
        recording,
        stacks,
        blamed,
        suspect_group(cause->main),
        links ? &g_array_index(cause->chain, struct link, links - 1) : NULL,
    };
    char *hint = NULL;
    for (size_t i = 0; !hint && i < G_N_ELEMENTS(rules); i++)
        hint = rules[i](&evidence);
    return hint;
}
