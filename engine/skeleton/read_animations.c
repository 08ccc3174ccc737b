/* Reads animations: their timelines and keys. */
#include "skeleton/read.h"

#include <utlist.h>

enum { MAX_FRAMES = 10000000, NO_TWEEN = -2 };

struct key_reader {
    struct armature_reader *armature;
    struct json_reader *json;
    const struct timeline *timeline;
    const cJSON *previous_item; /* NULL at the first key. */
    bool is_combined; /* Each key has all of a bone's or a slot's values, as before version 5.5. */
};

static void read_pair(const struct key_reader *reader, struct timeline_key *key, const cJSON *item,
                      float fallback)
{
    key->values[0] = json_number(reader->json, item, "x", fallback);
    key->values[1] = json_number(reader->json, item, "y", fallback);
}

static void read_translate(const struct key_reader *reader, struct timeline_key *key,
                           const cJSON *item)
{
    key->values = json_alloc(reader->json, 2, sizeof(float));
    read_pair(reader, key,
              reader->is_combined ? json_object(reader->json, item, "transform") : item, 0);
}

static void read_scale(const struct key_reader *reader, struct timeline_key *key, const cJSON *item)
{
    key->values = json_alloc(reader->json, 2, sizeof(float));
    if (reader->is_combined) {
        struct transform transform = read_transform(reader->json, item);
        key->values[0] = transform.scale_x;
        key->values[1] = transform.scale_y;
    } else {
        read_pair(reader, key, item, 1);
    }
}

/* Adds whole turns, so that a plain blend from the previous key goes the way that key asks. */
static float unwind(float rotation, float previous, float turns)
{
    if (turns == 0)
        return previous + angle_normalize(rotation - previous);
    if (turns > 0 ? rotation >= previous : rotation <= previous)
        turns -= glm_signf(turns);
    return rotation + 2 * GLM_PIf * turns;
}

static void read_rotate(const struct key_reader *reader, struct timeline_key *key,
                        const cJSON *item)
{
    struct json_reader *json = reader->json;
    key->values = json_alloc(json, 2, sizeof(float));
    struct transform combined =
        reader->is_combined ? read_transform(json, item) : (struct transform){0};
    key->values[0] =
        reader->is_combined ? combined.rotation : glm_rad(json_number(json, item, "rotate", 0));
    key->values[1] =
        reader->is_combined ? combined.skew : glm_rad(json_number(json, item, "skew", 0));
    if (reader->previous_item)
        key->values[0] = unwind(key->values[0], key[-1].values[0],
                                json_number(json, reader->previous_item,
                                            reader->is_combined ? "tweenRotate" : "clockwise", 0));
}

static void read_display(const struct key_reader *reader, struct timeline_key *key,
                         const cJSON *item)
{
    key->values = json_alloc(reader->json, 1, sizeof(float));
    key->values[0] =
        json_number(reader->json, item, json_field(item, "value") ? "value" : "displayIndex", 0);
    read_cues(reader->json, item, "action", CUE_PLAY, &key->cues);
    read_cues(reader->json, item, "actions", CUE_PLAY, &key->cues);
}

static void read_tint(const struct key_reader *reader, struct timeline_key *key, const cJSON *item)
{
    const char *field = json_field(item, "value") ? "value" : "color";
    struct color color = read_color(reader->json, json_object(reader->json, item, field));
    key->values = memcpy(json_alloc(reader->json, 1, sizeof(color)), &color, sizeof(color));
}

/* The file leaves out the zeros at both ends. */
static void read_deform(const struct key_reader *reader, struct timeline_key *key,
                        const cJSON *item)
{
    int size = 2 * reader->timeline->mesh->vertex_count;
    int offset = json_int(reader->json, item, "offset", 0, 0, size);
    int given = 0;
    const float *numbers = json_numbers(reader->json, item, "vertices", &given);
    key->values = json_alloc(reader->json, size, sizeof(float));
    for (int i = 0; i < given && offset + i < size; i++)
        key->values[offset + i] = numbers[i];
}

static void read_ik(const struct key_reader *reader, struct timeline_key *key, const cJSON *item)
{
    key->values = json_alloc(reader->json, 2, sizeof(float));
    key->values[0] = json_number(reader->json, item, "weight", 1);
    key->values[1] = json_bool(reader->json, item, "bendPositive", true) ? 1 : 0;
}

/* The file lists, by rising index, each slot that moves and how far. The rest keep their order. */
static void read_z_order(const struct key_reader *reader, struct timeline_key *key,
                         const cJSON *item)
{
    int count = reader->armature->data->slot_count;
    int size = 0;
    const float *moves = json_numbers(reader->json, item, "zOrder", &size);
    float *order = key->values = json_alloc(reader->json, count, sizeof(float));
    bool moved[LIMIT_SLOTS] = {0};
    bool taken[LIMIT_SLOTS] = {0};
    for (int i = 0; i + 1 < size; i += 2) {
        int slot = (int)moves[i];
        int place = slot + (int)moves[i + 1];
        if (slot < 0 || slot >= count || place < 0 || place >= count || moved[slot] ||
            taken[place]) {
            json_fail(reader->json, "\"zOrder\" is not an order of the %d slots", count);
            return;
        }
        moved[slot] = taken[place] = true;
        order[place] = (float)slot;
    }
    for (int slot = 0, place = 0; slot < count; slot++) {
        while (!moved[slot] && taken[place])
            place++;
        if (!moved[slot])
            order[place++] = (float)slot;
    }
}

static void read_key_cues(const struct key_reader *reader, struct timeline_key *key,
                          const cJSON *item)
{
    read_cues(reader->json, item, "event", CUE_EVENT, &key->cues);
    read_cues(reader->json, item, "events", CUE_EVENT, &key->cues);
    read_cues(reader->json, item, "sound", CUE_SOUND, &key->cues);
    read_cues(reader->json, item, "action", CUE_PLAY, &key->cues);
    read_cues(reader->json, item, "actions", CUE_PLAY, &key->cues);
}

static const struct {
    const char *keys_field;
    void (*read)(const struct key_reader *reader, struct timeline_key *key, const cJSON *item);
} timeline_types[] = {
    [TIMELINE_TRANSLATE] = {"translateFrame", read_translate},
    [TIMELINE_ROTATE] = {"rotateFrame", read_rotate},
    [TIMELINE_SCALE] = {"scaleFrame", read_scale},
    [TIMELINE_DISPLAY] = {"displayFrame", read_display},
    [TIMELINE_COLOR] = {"colorFrame", read_tint},
    [TIMELINE_DEFORM] = {"frame", read_deform},
    [TIMELINE_IK] = {"frame", read_ik},
    [TIMELINE_Z_ORDER] = {"frame", read_z_order},
    [TIMELINE_CUES] = {"frame", read_key_cues},
};

static void read_tween(struct json_reader *json, struct timeline_key *key, const cJSON *item)
{
    key->easing = json_number(json, item, "tweenEasing", NO_TWEEN);
    key->curve = json_numbers(json, item, "curve", &key->curve_size);
    if (key->curve_size > 0 && key->curve_size % 6 != 4)
        json_fail(json, "\"curve\" needs 4 numbers, and 6 for each further segment");
    key->tweens = key->curve_size > 0 || key->easing != NO_TWEEN;
}

/* As in DragonBones: a bone's combined keys override its others, and a slot's only stand in for
 * those that it lacks. */
static bool takes_combined_keys(const cJSON *owner, enum timeline_type type)
{
    if (type == TIMELINE_DISPLAY || type == TIMELINE_COLOR)
        return !json_field(owner, timeline_types[type].keys_field);
    return type <= TIMELINE_SCALE && cJSON_GetArraySize(json_field(owner, "frame")) > 0;
}

/* `start` gives the type, target and mesh. */
static void read_timeline(struct armature_reader *armature, struct animation_data *animation,
                          const cJSON *owner, struct timeline start)
{
    struct json_reader *json = armature->json;
    bool is_combined = takes_combined_keys(owner, start.type);
    const cJSON *items = json_list(
        json, owner, is_combined ? "frame" : timeline_types[start.type].keys_field, LIMIT_LIST);
    if (!items || !items->child)
        return;
    struct timeline *timeline = json_alloc(json, 1, sizeof(*timeline));
    *timeline = start;
    timeline->keys = json_alloc(json, cJSON_GetArraySize(items), sizeof(*timeline->keys));
    DL_APPEND(animation->timelines, timeline);

    struct key_reader reader = {armature, json, timeline, NULL, is_combined};
    int frame = 0;
    for (const cJSON *item = items->child; item && frame <= animation->duration && !json->failed;
         item = item->next) {
        struct timeline_key *key = &timeline->keys[timeline->key_count++];
        key->start = frame;
        read_tween(json, key, item);
        timeline_types[start.type].read(&reader, key, item);
        frame += json_int(json, item, "duration", 1, 0, MAX_FRAMES);
        reader.previous_item = item;
    }
}

static void read_bone_events(struct armature_reader *reader, struct animation_data *animation,
                             const cJSON *bone)
{
    const cJSON *keys = json_list(reader->json, bone, "frame", LIMIT_LIST), *key = NULL;
    cJSON_ArrayForEach (key, keys) {
        json_refuse(reader->json, key, "action", "actions in a bone's keys");
        json_refuse(reader->json, key, "actions", "actions in a bone's keys");
    }
    read_timeline(reader, animation, bone, (struct timeline){.type = TIMELINE_CUES});
}

/* Reads the timelines from `first` to `last` of each bone, slot or IK in a list. As in DragonBones,
 * those of one that no longer exists are ignored. */
static void read_targets(struct armature_reader *reader, struct animation_data *animation,
                         const cJSON *items, const struct name_index *names,
                         enum timeline_type first, enum timeline_type last)
{
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, items) {

        int target = name_index_find(names, json_string(reader->json, item, "name", ""));
        for (enum timeline_type type = first; type <= last && target != NONE; type++)
            read_timeline(reader, animation, item,
                          (struct timeline){.type = type, .target = target});
        if (first == TIMELINE_TRANSLATE && target != NONE)
            read_bone_events(reader, animation, item);
    }
}

static void read_deforms(struct armature_reader *reader, struct animation_data *animation,
                         const cJSON *items)
{
    struct json_reader *json = reader->json;
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, items) {
        struct timeline start = {.type = TIMELINE_DEFORM};
        start.target = name_index_find(&reader->slots, json_string(json, item, "slot", ""));
        if (start.target != NONE)
            start.mesh = find_mesh(reader, json_string(json, item, "skin", "default"), start.target,
                                   json_string(json, item, "name", ""));
        if (start.mesh)
            read_timeline(reader, animation, item, start);
    }
}

static void read_animation(struct armature_reader *reader, struct animation_data *animation,
                           const cJSON *item)
{
    struct json_reader *json = reader->json;
    animation->name = read_name(reader, item, "animation", "default");
    int duration = json_int(json, item, "duration", 1, 0, MAX_FRAMES);
    animation->duration = duration > 0 ? duration : 1;
    animation->play_times = json_int(json, item, "playTimes", 1, 0, MAX_FRAMES);
    animation->fade_in_s = json_number(json, item, "fadeInTime", 0);
    animation->time_scale = json_number(json, item, "scale", 1);
    if (animation->time_scale < 0)
        json_fail(json, "not supported: a negative \"scale\"");
    json_refuse(json, item, "timeline", "the timelines of version 5.6");
    json_refuse(json, item, "surface", "surface timelines");
    json_refuse(json, item, "animation", "animations that blend others");

    read_targets(reader, animation, json_list(json, item, "bone", LIMIT_LIST), &reader->bones,
                 TIMELINE_TRANSLATE, TIMELINE_SCALE);
    read_targets(reader, animation, json_list(json, item, "slot", LIMIT_LIST), &reader->slots,
                 TIMELINE_DISPLAY, TIMELINE_COLOR);
    read_deforms(reader, animation, json_list(json, item, "ffd", LIMIT_LIST));
    read_targets(reader, animation, json_list(json, item, "ik", LIMIT_LIST), &reader->iks,
                 TIMELINE_IK, TIMELINE_IK);
    read_timeline(reader, animation, json_object(json, item, "zOrder"),
                  (struct timeline){.type = TIMELINE_Z_ORDER});
    read_timeline(reader, animation, item, (struct timeline){.type = TIMELINE_CUES});
}

void read_animations(struct armature_reader *reader, const cJSON *armature)
{
    struct json_reader *json = reader->json;
    struct armature_data *data = reader->data;
    struct cue *defaults = NULL;
    read_cues(json, armature, "defaultActions", CUE_PLAY, &defaults);
    const cJSON *items = json_list(json, armature, "animation", LIMIT_LIST);
    data->animations = json_alloc(json, cJSON_GetArraySize(items), sizeof(*data->animations));
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, items)
        read_animation(reader, &data->animations[data->animation_count++], item);

    if (defaults)
        data->default_animation = armature_data_find_animation(data, defaults->name);
    if (!data->default_animation && data->animation_count > 0)
        data->default_animation = &data->animations[0];
}
