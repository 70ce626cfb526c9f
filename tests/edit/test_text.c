/* What each change does to a file's text, to the byte. */
#include "edit/interactive.h"
#include "render/preview.h"
#include "support/support.h"

#include <tex/file.h>
#include <tex/operation.h>

#include <math.h>
#include <stdio.h>

static const char *quoted(const char *text) {
    char *copy = (char *)text_of("%s", text);
    for (char *c = strchr(copy, '\''); c; c = strchr(c, '\''))
        *c = '"';
    return copy;
}

static tex_edit *edit_of(const char *text) {
    tex_edit *edit = NULL;
    write_text("f.json", quoted(text));
    ASSERT_OK(tex_edit_open(&edit, "f.json", NULL, NULL, &last_error));
    return edit;
}

/* NAME=VALUE, NAME+STEPS, "add", "delete", or @T to move the stop there. */
static tex_status act(tex_edit *edit, const char *action) {
    const size_t length = strcspn(action, "=+@");
    const char *name = text_of("%.*s", (int)length, action);
    const char *rest = action + length + 1;
    if (action[length] == '=')
        return tex_edit_set(edit, name, rest, &last_error);
    if (action[length] == '+')
        return tex_edit_adjust(edit, name, (int)strtol(rest, NULL, 10), &last_error);
    if (action[length] == '@')
        return tex_edit_move_stop(edit, strtod(rest, NULL), false, &last_error);
    return action[0] == 'a' ? tex_edit_add_stop(edit, NAN, &last_error)
                            : tex_edit_delete_stop(edit, &last_error);
}

static void write_heights(void) {
    tex_image heights = random_image((tex_shape){600, 600, 1, TEX_SAMPLE_U8}, 1);
    ASSERT_OK(tex_image_save(&heights, "h.png", NULL, &last_error));
    tex_image_free(&heights);
}

#define ONE(position) "{'stops':[{'color':'red','position':" position "}]}"

static const struct {
    const char *before;
    size_t row, stop;
    const char *action;
    const char *after;
} changes[] = {
    {ONE("0.515"), 0, 0, "stop.position+1", ONE("0.525")},
    {"{'preview':{'outline':'0.3%'}}", 0, 0, "preview.outline+1",
     "{'preview':{'outline':'0.35%'}}"},
    {"{'preview':{'outline':'0.004m'}}", 0, 0, "preview.outline+-2",
     "{'preview':{'outline':'0.003m'}}"},
    {"{'preview':{'outline':'off'}}", 0, 0, "preview.outline+-1", "{'preview':{'outline':'off'}}"},
    {"{'preview':{'outline':'0.1%'}}", 0, 0, "preview.outline+-5", "{'preview':{'outline':'off'}}"},
    {"{'ramp':'clay'}", 0, 0, "matcap.built-in+1", "{'ramp':'clay', 'matcap': 'metal'}"},
    {"{'matcap':'metal'}", 0, 0, "matcap.built-in+1", "{'matcap':'hair'}"},
    {"{'mask':1,'matcap':'metal'}", 0, 0, "matcap.built-in+-1", "{'mask':1}"},
    {"{'mesh': 'cube', 'layers': ['dust', 'dust']}", 0, 0, "layers.1.enabled+1",
     "{'mesh': 'cube', 'layers': ['dust', { 'material': 'dust', 'enabled': false }]}"},
    {"{'layers': [{'mask': 0, 'amount': '40%'}]}", 0, 0, "layers.0.amount+-5",
     "{'layers': [{'mask': 0, 'amount': 0.35}]}"},
    {"{'roughness': 0.4, 'layers': [{'roughness': 1, 'amount': 0.5}]}", 0, 0, "roughness.value+1",
     "{'roughness': 0.41, 'layers': [{'roughness': 1, 'amount': 0.5}]}"},
    {ONE("0.995"), 0, 0, "stop.position+5", ONE("1")},
    {ONE("'40%'"), 0, 0, "stop.position+-2", ONE("'38%'")},
    {ONE("'95deg'"), 0, 0, "stop.position+1", ONE("'94deg'")},
    {ONE("'95\\u00b0'"), 0, 0, "stop.position+-1", ONE("'96\u00b0'")},
    {ONE("'95deg'"), 0, 0, "@0.75", ONE("'60deg'")},
    {ONE("0.5"), 0, 0, "stop.position= 80deg ", ONE("'80deg'")},
    {"{'reverse':true,'stops':[{'position':0.5,'color':'red'}]}", 0, 0, "stop.position+1",
     "{'reverse':true,'stops':[{'position':0.49,'color':'red'}]}"},
    /* All else stays: the mark, the line ends, the order, the case and the spelling of numbers. */
    {"\xef\xbb\xbf{\r\n\t'STOPS' : [ {'Color':'RED','position':1.0E0} ,\r\n'#00F' "
     "],'name':']}\\''}",
     0, 0, "stop.color=rgb(1 2 3)",
     "\xef\xbb\xbf{\r\n\t'STOPS' : [ {'Color':'rgb(1 2 3)','position':1.0E0} ,\r\n'#00F' "
     "],'name':']}\\''}"},
    {"{\r\n\t'stops': ['red']\r\n}", 0, 0, "row.softness+2",
     "{\r\n\t'softness': 0.02,\r\n\t'stops': ['red']\r\n}"},
    /* The stops are chosen in the order of their positions. */
    {"{'stops':[{'position':1,'color':'red'},{'position':0,'color':'blue'}]}", 0, 0, "stop.ease+1",
     "{'stops':[{'position':1,'color':'red'},{'position':0,'color':'blue','ease': 'linear'}]}"},
    {"{'stops':[{'ease':'cubic', 'color':'red'}]}", 0, 0, "stop.ease+1",
     "{'stops':[{'color':'red'}]}"},
    {"{'stops':['red', [0,0,1]]}", 0, 1, "stop.midpoint=0.25",
     "{'stops':['red', { 'color': [0,0,1], 'midpoint': 0.25 }]}"},
    /* Stops without positions stay where they were. */
    {"{'stops':['red', 'tan', 'blue']}", 0, 1, "stop.position+1",
     "{'stops':['red', { 'position': 0.51, 'color': 'tan' }, 'blue']}"},
    {"{'stops':['red', 'tan', 'blue']}", 0, 0, "delete",
     "{'stops':[{ 'position': 0.5, 'color': 'tan' }, 'blue']}"},
    {"{'stops':[\n  '#000',\n  '#646464'\n]}", 0, 0, "add",
     "{'stops':[\n  '#000',\n  { 'position': 0.5, 'color': '#323232' },\n  '#646464'\n]}"},
    /* An Oklab grey is the cube root of its linear value: 0.5 is 0.125, or 99 of 255. */
    {"{'stops':['black']}", 0, 0, "stop.lightness=0.5", "{'stops':['#636363']}"},
    {"{'stops':['oklch(0.5 0.3 350)', 'oklch(0.7 0.1 20)']}", 0, 0, "all.hue+3",
     "{'stops':['oklch(0.5 0.3 5)', 'oklch(0.7 0.1 35)']}"},
    {"{'softness':0.1,'rows':[{'stops':['red']}, { 'stops':['red'] }]}", 1, 0, "row.softness+1",
     "{'softness':0.1,'rows':[{'stops':['red']}, { 'softness': 0.11, 'stops':['red'] }]}"},
    {"{'ramp':{'stops':['red']},'tint':{'stops':['red']}}", 1, 0, "stop.color=blue",
     "{'ramp':{'stops':['red']},'tint':{'stops':['blue']}}"},
    {"{'normal':{'height-map':'h.png', 'depth':'1.5%'}}", 0, 0, "normal.depth+1",
     "{'normal':{'height-map':'h.png', 'depth':'1.55%'}}"},
    {"{'normal':{'height-map':'h.png', 'depth':'1.5%'}}", 0, 0,
     "normal.depth=", "{'normal':{'height-map':'h.png'}}"},
    {"{'normal':{ 'height-map':'h.png' }}", 0, 0, "normal.edge+1",
     "{'normal':{ 'height-map':'h.png', 'edge': 'clamp' }}"},
    {"{'maps':{'all':{'make':'mask', 'input':'h.png'}}}", 0, 0, "maps.all.invert+1",
     "{'maps':{'all':{'make':'mask', 'input':'h.png', 'invert': true}}}"},
    {"{'metallic':0}", 0, 0, "metallic.value+3", "{'metallic':0.03}"},
    {"{\n  'ramp': 'ink'\n}", 0, 0, "preview.gloss+1",
     "{\n  'ramp': 'ink',\n  'preview': { 'gloss': 21 }\n}"},
    {"{'preview':{'light':[1, 2, 3]}}", 0, 0, "preview.light.y=-1",
     "{'preview':{'light':[1, -1, 3]}}"},
    {"{'preview':{}}", 0, 0, "preview.roughness+-1", "{'preview':{ 'roughness': 0.49 }}"},
    {"{'mask':{'input':'h.png', 'levels':[0, 1]}}", 0, 0, "mask.levels.2+-1",
     "{'mask':{'input':'h.png', 'levels':[0, 0.99]}}"},
    {"{'preview':{}}", 0, 0, "preview.tile.2=3", "{'preview':{ 'tile': [2, 3] }}"},
    /* A change that changes nothing writes no ramp in. */
    {"{'ramp':'anime-skin'}", 0, 0, "stop.position+-1", "{'ramp':'anime-skin'}"},
};

START_TEST(a_change_rewrites_only_its_own_value) {
    if (strstr(changes[_i].before, "h.png"))
        write_heights();
    tex_edit *edit = edit_of(changes[_i].before);
    tex_edit_choose(edit, changes[_i].row, changes[_i].stop);
    ASSERT_OK(act(edit, changes[_i].action));
    ck_assert_str_eq(tex_edit_text(edit), quoted(changes[_i].after));
    ASSERT_OK(tex_edit_save(edit, false, &last_error));
    ck_assert_str_eq(read_file("f.json", NULL), quoted(changes[_i].after));
    tex_edit_free(edit);
}
END_TEST

START_TEST(a_save_counts_though_a_named_file_has_gone) {
    write_text("coat.json", "{}");
    tex_edit *edit = edit_of("{'layers':['coat.json']}");
    ASSERT_OK(act(edit, "preview.outline=1%"));
    ck_assert_int_eq(remove("coat.json"), 0);
    ASSERT_OK(tex_edit_save(edit, false, &last_error));
    ck_assert(!tex_edit_is_modified(edit) && !tex_edit_conflicts(edit));
    tex_edit_free(edit);
}
END_TEST

static const char *const refusals[][2] = {
    {"stop.color=blurple", "blurple"},      {"stop.color=", "has no \"color\""},
    {"stop.position=95", "95deg"},          {"stop.midpoint=2", "midpoint"},
    {"stop.lightness=70", "0..1"},          {"row.space=cmyk", "oklab"},
    {"stop.colour=red", "no setting"},      {"delete", "at least one stop"},
    {"stop.color=red\", \"x\": \"", "red"},
};

START_TEST(a_refused_change_leaves_the_text_alone) {
    tex_edit *edit = edit_of(ONE("0"));
    ASSERT_FAILS(act(edit, refusals[_i][0]), refusals[_i][1]);
    ck_assert(!tex_edit_is_modified(edit));
    ASSERT_FAILS(tex_edit_undo(edit, &last_error), "nothing to undo");
    tex_edit_free(edit);
}
END_TEST

/* Every number and keyword of every command that can be a recipe, and of the preview. */
START_TEST(every_adjustable_setting_moves) {
    write_heights();
    const tex_operation *operation = NULL;
    for (size_t n = 0; (operation = tex_operation_at(n)); n++) {
        const char *text = quoted(text_of("{'maps':{'x':{'make':'%s','%s':'h.png'}}}",
                                          operation->name, operation->ports[0].key));
        tex_edit *edit = NULL;
        tex_edit_setting setting;
        write_text("f.json", text);
        if (tex_edit_open(&edit, "f.json", NULL, NULL, NULL) != TEX_OK)
            continue; /* it needs more than one image */
        for (size_t i = 0; tex_edit_setting_at(edit, i, &setting); i++) {
            if (!setting.adjustable || (n > 0 && setting.name[0] == 'p'))
                continue;
            for (int steps = 1; steps >= -1 && !tex_edit_is_modified(edit); steps -= 2)
                (void)tex_edit_adjust(edit, setting.name, steps, &last_error);
            ck_assert_msg(tex_edit_undo(edit, NULL) == TEX_OK, "%s: %s: %s", operation->name,
                          setting.name, last_error.message);
        }
        tex_edit_free(edit);
    }
}
END_TEST

static tex_image baked(const tex_edit *edit) {
    tex_image image;
    ASSERT_OK(tex_ramp_bake(&image, tex_edit_chosen(edit, false).ramp, &last_error));
    return image;
}

static const char *const named_ramps[] = {
    "{'ramp':'anime-skin', 'engine':'godot'}",
    "{'ramp':'skin.json', 'engine':'godot'}",
    "{'ramp':'linear-gradient(in oklab, red, blue)', 'engine':'godot'}",
    "{'ramp':{'input':'anime-atlas', 'pick':'hair-cool', 'width':64}, 'engine':'godot'}",
    "{'ramp':{'input':'anime-atlas', 'softness':0.3}, 'engine':'godot'}",
    "{'preview':{'ramp':'cel-three', 'gloss':5}, 'engine':'godot'}",
};

/* The last stop's midpoint shapes nothing. */
START_TEST(a_named_ramp_is_written_in_whole_once_it_is_changed) {
    const char *skin =
        quoted("{'space':'hsl', 'stops':['red', {'position':'95deg', 'color':'tan'}]}");
    write_text("skin.json", skin);
    tex_edit *edit = edit_of(named_ramps[_i]);
    tex_image before = baked(edit);
    tex_edit_choose(edit, 0, SIZE_MAX);
    ASSERT_OK(act(edit, "stop.midpoint=0.125"));
    ASSERT_OK(tex_edit_save(edit, false, &last_error));
    ASSERT_CONTAINS(tex_edit_text(edit), "\"midpoint\": 0.125");
    ASSERT_CONTAINS(tex_edit_text(edit), "\"engine\":\"godot\"");
    ck_assert_ptr_null(strstr(tex_edit_text(edit), "\"input\""));
    ck_assert_str_eq(read_file("skin.json", NULL), skin);
    tex_image after = baked(edit);
    assert_same_image(&after, &before);
    tex_image_free(&before);
    tex_image_free(&after);
    tex_edit_free(edit);
}
END_TEST

START_TEST(nudging_there_and_back_restores_a_colour) {
    static const char *const names[] = {"stop.chroma", "stop.hue", "all.lightness", "all.chroma"};
    tex_edit *edit = edit_of("{'stops':['#3060c0', '#ffe0d0']}");
    for (int i = 0; i < 30; i++) {
        ASSERT_OK(tex_edit_adjust(edit, names[_i], i < 15 ? 1 : -1, &last_error));
        ck_assert(i != 14 || tex_edit_is_modified(edit));
    }
    ck_assert_str_eq(tex_edit_text(edit), quoted("{'stops':['#3060c0', '#ffe0d0']}"));
    tex_edit_free(edit);
}
END_TEST

START_TEST(the_stop_that_colours_a_place_is_chosen) {
    tex_edit *edit = edit_of("{'stops':[{'color':'red','ease':'constant'},"
                             "{'color':'tan','midpoint':0.2}, 'blue']}");
    static const double places[] = {0, 0.49, 0.5, 0.59, 0.61, 1};
    for (size_t i = 0; i < TEX_COUNT_OF(places); i++) {
        tex_edit_choose_at(edit, 0, places[i]);
        ck_assert_uint_eq(tex_edit_chosen(edit, false).stop, i / 2);
    }
    ASSERT_OK(tex_edit_move_stop(edit, 0.4, false, &last_error));
    ASSERT_OK(tex_edit_move_stop(edit, 0.3, true, &last_error));
    ck_assert_uint_eq(tex_edit_chosen(edit, false).stop, 1);
    ASSERT_OK(tex_edit_undo(edit, &last_error));
    ck_assert_uint_eq(tex_edit_chosen(edit, false).stop, 2);
    ck_assert(!tex_edit_is_modified(edit));
    tex_edit_free(edit);
}
END_TEST

START_TEST(any_run_of_changes_can_be_undone_and_redone) {
    uint64_t seed = (uint64_t)_i;
    tex_edit *edit = edit_of(_i % 2 ? "{'ramp':'anime-atlas','tint':'sunset','metallic':1}"
                                    : "{'stops':['red','tan',[0,0,1,0.5],'oklch(0.5 0.1 none)']}");
    const char *texts[61] = {text_of("%s", tex_edit_text(edit))};
    size_t count = 1;
    for (size_t i = 0; i < 60; i++) {
        tex_edit_setting setting;
        const uint32_t kind = random_below(&seed, 6);
        tex_edit_choose(edit, random_below(&seed, 7), random_below(&seed, 5));
        tex_edit_setting_at(edit, random_below(&seed, (uint32_t)tex_edit_setting_count(edit)),
                            &setting);
        (void)act(edit, kind == 0 ? "add"
                        : kind == 1
                            ? "delete"
                            : text_of("%s+%d", setting.name, (int)random_below(&seed, 41) - 20));
        if (strcmp(texts[count - 1], tex_edit_text(edit)) != 0)
            texts[count++] = text_of("%s", tex_edit_text(edit));
    }
    ck_assert_uint_gt(count, 20);
    for (size_t i = count - 1; i-- > 0;) {
        ASSERT_OK(tex_edit_undo(edit, &last_error));
        ASSERT_QUIETLY(strcmp(tex_edit_text(edit), texts[i]) == 0, "undo to %zu", i);
    }
    for (size_t i = 1; i < count; i++)
        ASSERT_OK(tex_edit_redo(edit, &last_error));
    ck_assert_str_eq(tex_edit_text(edit), texts[count - 1]);
    ASSERT_FAILS(tex_edit_redo(edit, &last_error), "nothing to redo");
    tex_edit_free(edit);
}
END_TEST

START_TEST(another_programs_change_is_never_overwritten_unasked) {
    tex_edit *edit = edit_of(ONE("0"));
    ASSERT_OK(act(edit, "@0.5"));
    write_text("f.json", "{ broken");
    ASSERT_FAILS(tex_edit_save(edit, false, &last_error), "another program");
    ASSERT_FAILS(tex_edit_reload(edit, &last_error), "f.json");
    ck_assert(tex_edit_conflicts(edit));
    write_text("f.json", quoted(ONE("1")));
    ASSERT_OK(tex_edit_reload(edit, &last_error));
    ck_assert(!tex_edit_conflicts(edit) && !tex_edit_is_modified(edit));
    ASSERT_OK(tex_edit_undo(edit, &last_error));
    write_text("f.json", "theirs");
    ASSERT_OK(tex_edit_save(edit, true, &last_error));
    ck_assert_str_eq(read_file("f.json", NULL), quoted(ONE("0.5")));
    tex_edit_free(edit);
}
END_TEST

/* The file, the source, and the first colour of the ramp that it should start from. */
static const char *const starts[][3] = {{"a/anime-skin.json", NULL, "#c9939b"},
                                        {"night.json", "anime-skin", "#c9939b"},
                                        {"x.json", "linear-gradient(#123456, red)", "#123456"}};

START_TEST(a_missing_file_starts_from_a_built_in) {
    tex_edit *edit = NULL;
    ASSERT_OK(tex_edit_open(&edit, starts[_i][0], starts[_i][1], NULL, &last_error));
    ck_assert(tex_edit_is_new(edit) && !tex_edit_is_modified(edit) && !file_exists(starts[_i][0]));
    ASSERT_CONTAINS(tex_edit_text(edit), starts[_i][2]);
    ASSERT_OK(act(edit, "file.start-from=anime-skin"));
    ASSERT_OK(act(edit, "file.start-from+1"));
    ASSERT_OK(tex_edit_save(edit, false, &last_error));
    ASSERT_CONTAINS(read_file(starts[_i][0], NULL), "#581c44"); /* autumn */
    ASSERT_FAILS(act(edit, "file.start-from+1"), "no setting");
    tex_edit_free(edit);
    ASSERT_FAILS(tex_edit_open(&edit, "gone.png", NULL, NULL, &last_error), ".json");
}
END_TEST

static tex_image picture_of(tex_edit *edit, tex_edit_look look) {
    tex_scene *scene = NULL;
    tex_preview_params params;
    const tex_image *frame = NULL;
    ASSERT_OK(tex_edit_show(edit, look, &scene, &params, &last_error));
    params.output.size = 32;
    ASSERT_OK(tex_scene_render(scene, &params, &frame, &last_error));
    return image_of(frame->shape, frame->pixels);
}

static void assert_looks_like_file(tex_edit *edit, bool saved) {
    tex_edit *fresh = edit_of(read_file("f.json", NULL));
    tex_image expected = picture_of(fresh, (tex_edit_look){0});
    tex_image actual = picture_of(edit, (tex_edit_look){.saved = saved});
    assert_same_image(&actual, &expected);
    tex_image_free(&expected);
    tex_image_free(&actual);
    tex_edit_free(fresh);
}

START_TEST(only_a_recipes_change_makes_a_map_and_a_draft_leaves_no_trace) {
    write_heights();
    tex_edit *edit = edit_of("{'ramp':'clay', 'normal':{'height-map':'h.png'}}");
    assert_looks_like_file(edit, false);
    ASSERT_OK(act(edit, "stop.color=blue"));
    ASSERT_OK(act(edit, "preview.gloss+5"));
    ck_assert(tex_edit_is_finished(edit, false));
    ASSERT_OK(act(edit, "normal.depth=9%"));
    tex_image draft = picture_of(edit, (tex_edit_look){.draft = true});
    tex_image_free(&draft);
    ck_assert(!tex_edit_is_finished(edit, false));
    assert_looks_like_file(edit, true);
    ASSERT_OK(tex_edit_save(edit, false, &last_error));
    assert_looks_like_file(edit, false);
    tex_edit_free(edit);
}
END_TEST

/* "HEADING: LABEL" of each setting that is listed once the edit has been drawn, a line each. */
static const char *listing_of(tex_edit *edit) {
    tex_scene *scene = NULL;
    tex_preview_params params;
    tex_surface surface;
    tex_edit_setting setting;
    ASSERT_OK(tex_edit_show(edit, (tex_edit_look){0}, &scene, &params, &last_error));
    ASSERT_OK(tex_scene_describe(scene, &params, NULL, &surface, &last_error));
    tex_edit_heed(edit, &surface, &params.view);
    const char *lines = "";
    for (size_t i = 0; tex_edit_setting_at(edit, i, &setting); i++) {
        ck_assert_msg(!strpbrk(setting.label, ".-123") && strlen(setting.label) <= 15, "%s",
                      setting.label);
        lines = text_of("%s%s: %s\n", lines, setting.heading, setting.label);
    }
    return lines;
}

/* A material, a line that it lacks, and the change that brings that line. */
static const char *const idle[][3] = {
    {"{'roughness':0.5,'mask':{'input':'h.png'}}", "mask: input black", "preview.model=lit"},
    {"{'ramp':'clay','roughness':{'input':'h.png'}}", "roughness: output white",
     "preview.model=pbr"},
    {"{'roughness':0.5}", "highlight: gloss", "preview.model=lit"},
    {"{'mask':{'input':'h.png'}}", "mask: edge", "mask.blur=2"},
    {"{'ramp':'clay'}", "rim: power", "preview.rim-color=red"},
    {"{'ramp':'clay','preview':{'rim-color':'red'}}", "rim: edge softness", "preview.rim-edge+1"},
    {"{'ramp':'clay'}", "outline: color", "preview.outline+1"},
    {"{'ramp':'clay'}", "ramp: shift range low", "preview.ramp-shift+1"},
    {"{'ramp':'cel-two'}", "row: hue", "row.space=oklch"},
    {"{'size':16,'layers':[{'mask':0,'enabled':false}]}", "layer 0: amount", "layers.0.enabled+1"},
    {"{'size':16,'layers':[{'mask':0}]}", "layer 0: seed", "layers.0.amount+-1"},
    {"{'ramp':'clay'}", "alpha: alpha", "preview.opacity+-1"},
};

START_TEST(a_setting_is_listed_only_while_it_has_an_effect) {
    write_heights();
    tex_edit *edit = edit_of(idle[_i][0]);
    ck_assert_ptr_null(strstr(listing_of(edit), idle[_i][1]));
    ASSERT_OK(act(edit, idle[_i][2]));
    ASSERT_CONTAINS(listing_of(edit), idle[_i][1]);
    tex_edit_free(edit);
}
END_TEST

START_TEST(a_map_is_listed_for_the_sake_of_one_that_reads_it) {
    write_heights();
    tex_edit *edit = edit_of("{'maps':{'a':{'make':'mask','input':'h.png'},'b':{'make':'mask','"
                             "input':'h.png'}},'normal':{'height-map':'@a'}}");
    ASSERT_CONTAINS(listing_of(edit), "a: gamma");
    ck_assert_ptr_null(strstr(listing_of(edit), "b: gamma"));
    ASSERT_OK(act(edit, "maps.b.gamma=2"));
    tex_edit_free(edit);
}
END_TEST

#define MODEL "{'mesh': 'm.obj', "
#define BANDS(color) "{'stops': ['" color "']}"

/* The text, the change to the part "b", and the text after it. */
static const char *const part_changes[][3] = {
    {MODEL "'parts': {'b': {'preview': {'gloss': 3}}}}", "preview.gloss=9",
     MODEL "'parts': {'b': {'preview': {'gloss': 9}}}}"},
    {MODEL "'ramp': " BANDS("red") ", 'parts': {'B': {'ramp': " BANDS("tan") "}}}",
     "stop.color=blue",
     MODEL "'ramp': " BANDS("red") ", 'parts': {'B': {'ramp': " BANDS("blue") "}}}"},
    {MODEL "'ramp': " BANDS("red") ", 'parts': {'b': {'mask': 1}}}", "stop.color=blue",
     MODEL "'ramp': " BANDS("red") ", 'parts': {'b': {'mask': 1, 'ramp': " BANDS("blue") "}}}"},
    {MODEL "'metallic': 1, 'parts': {'b': {'albedo': 'red'}}}", "metallic.value+-1",
     MODEL "'metallic': 1, 'parts': {'b': {'albedo': 'red', 'metallic': 0.99}}}"},
    {MODEL "'parts': {'b': {'albedo': 'red'}}}", "albedo.value=tan",
     MODEL "'parts': {'b': {'albedo': 'tan'}}}"},
};

static void write_model(void) {
    write_text("m.mtl", "newmtl a\nKd 1 1 1\nnewmtl b\nKd 1 1 1\n");
    write_text("m.obj",
               "mtllib m.mtl\nv -1 0 0\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
               "usemtl a\nf 1/1 2/2 4/3\nusemtl b\nf 2/1 3/2 4/3\n");
}

START_TEST(a_change_goes_to_the_chosen_part_alone) {
    write_model();
    tex_edit *edit = edit_of(part_changes[_i][0]);
    tex_image before = picture_of(edit, (tex_edit_look){0});
    ASSERT_OK(tex_edit_choose_part(edit, "b", &last_error));
    ASSERT_OK(act(edit, part_changes[_i][1]));
    ck_assert_str_eq(tex_edit_text(edit), quoted(part_changes[_i][2]));
    tex_image saved = picture_of(edit, (tex_edit_look){.saved = true});
    assert_same_image(&saved, &before);
    ASSERT_OK(tex_edit_save(edit, false, &last_error));
    assert_looks_like_file(edit, false);
    tex_image_free(&saved);
    tex_image_free(&before);
    tex_edit_free(edit);
}
END_TEST

START_TEST(a_part_that_the_file_lacks_is_added_and_one_in_another_file_is_left) {
    write_model();
    write_heights();
    write_text("a.json", "{}");
    tex_edit *edit = edit_of(MODEL "'ramp': 'clay', 'maps': {'x': {'make': 'mask', 'input': "
                                   "'h.png'}}, 'parts': {'a': 'a.json'}}");
    ASSERT_OK(tex_edit_choose_part(edit, "a", &last_error));
    ASSERT_FAILS(act(edit, "stop.color=blue"), "a.json");
    ASSERT_OK(tex_edit_choose_part(edit, "b", &last_error));
    ASSERT_OK(act(edit, "stop.color=#010203"));
    ASSERT_OK(act(edit, "maps.x.gamma=2"));
    ASSERT_CONTAINS(strstr(tex_edit_text(edit), "\"b\""), "#010203");
    ASSERT_CONTAINS(strstr(tex_edit_text(edit), "\"b\""), "gamma");
    ASSERT_CONTAINS(tex_edit_text(edit),
                    quoted("'ramp': 'clay', 'maps': {'x': {'make': 'mask', 'input': 'h.png'}}"));
    tex_edit_free(edit);
}
END_TEST

START_TEST(a_layer_is_adjusted_live_and_switched_off_and_on) {
    tex_edit *plain = edit_of("{'size':32,'albedo':'blue'}");
    tex_edit *edit =
        edit_of("{'size':32,'albedo':'blue','layers':[{'albedo':'red','amount':0.3}]}");
    tex_image pictures[4] = {picture_of(plain, (tex_edit_look){0}),
                             picture_of(edit, (tex_edit_look){0})};
    for (size_t i = 2; i < 4; i++) {
        ASSERT_OK(act(edit, "layers.0.enabled+1"));
        pictures[i] = picture_of(edit, (tex_edit_look){0});
        assert_same_image(&pictures[i], &pictures[i - 2]);
    }
    ck_assert(pictures[0].pixels && pictures[1].pixels &&
              memcmp(pictures[0].pixels, pictures[1].pixels, (size_t)32 * 32 * 4) != 0);
    ASSERT_OK(act(edit, "layers.0.amount=0.8"));
    ASSERT_OK(tex_edit_save(edit, false, &last_error));
    assert_looks_like_file(edit, false);
    for (size_t i = 0; i < 4; i++)
        tex_image_free(&pictures[i]);
    tex_edit_free(plain);
    tex_edit_free(edit);
}
END_TEST

TEST_MAIN(ONCE(a_layer_is_adjusted_live_and_switched_off_and_on),
          EACH(a_change_goes_to_the_chosen_part_alone, part_changes),
          ONCE(a_part_that_the_file_lacks_is_added_and_one_in_another_file_is_left),
          EACH(a_setting_is_listed_only_while_it_has_an_effect, idle),
          ONCE(a_map_is_listed_for_the_sake_of_one_that_reads_it),
          EACH(a_change_rewrites_only_its_own_value, changes),
          EACH(a_refused_change_leaves_the_text_alone, refusals),
          ONCE(a_save_counts_though_a_named_file_has_gone), ONCE(every_adjustable_setting_moves),
          EACH(a_named_ramp_is_written_in_whole_once_it_is_changed, named_ramps),
          TIMES(nudging_there_and_back_restores_a_colour, 4),
          ONCE(the_stop_that_colours_a_place_is_chosen),
          TIMES(any_run_of_changes_can_be_undone_and_redone, 6),
          ONCE(another_programs_change_is_never_overwritten_unasked),
          EACH(a_missing_file_starts_from_a_built_in, starts),
          ONCE(only_a_recipes_change_makes_a_map_and_a_draft_leaves_no_trace))
