#include "core/text.h"

#include <tex/kinds.h>

static const tex_kind_info kinds[TEX_KIND_COUNT] = {
    [TEX_KIND_ALBEDO] = {.key = "albedo",
                         .help = "The surface's colour",
                         .role = TEX_ROLE_COLOR,
                         .absent = {1, 1, 1},
                         .operation = "convert",
                         .words =
                             " albedo alb basecolor basecolour basecol base color colour col coll "
                             "diffuse diff dif diffusecolor albedotransparency albedoopacity "
                             "maintex alphamasked 基础色 颜色 漫反射 ",
                         .suffixes = " d bc c b "},
    [TEX_KIND_NORMAL] = {.key = "normal",
                         .help = "A tangent-space normal map",
                         .role = TEX_ROLE_NORMAL,
                         .absent = {0.5F, 0.5F, 1},
                         .operation = "normal",
                         .words = " normal normals nor norm nrm nml nrml ddn ddna normalbump 法线 ",
                         .suffixes = " n nm "},
    [TEX_KIND_MASK] = {.key = "mask",
                       .help = "Where toon and lit surfaces shine",
                       .role = TEX_ROLE_MASK,
                       .grey = true,
                       .absent = {1, 1, 1},
                       .operation = "mask",
                       .words = " mask specmask specularmask spec specular specularlevel refl "
                                "reflection 高光 ",
                       .suffixes = " s "},
    [TEX_KIND_RAMP] = {.key = "ramp",
                       .help = "The colour that each amount of light gives",
                       .role = TEX_ROLE_RAMP,
                       .absent = {1, 1, 1},
                       .operation = "ramp",
                       .words = " ramp ramps ",
                       .suffixes = ""},
    [TEX_KIND_TINT] = {.key = "tint",
                       .help = "A ramp that colours the albedo",
                       .role = TEX_ROLE_RAMP,
                       .absent = {1, 1, 1},
                       .operation = "ramp",
                       .words = "",
                       .suffixes = ""},
    [TEX_KIND_ROUGHNESS] = {.key = "roughness",
                            .help = "Black is polished and white is matt",
                            .role = TEX_ROLE_DATA,
                            .grey = true,
                            .absent = {0.5F, 0.5F, 0.5F},
                            .inverse = TEX_KIND_SMOOTHNESS,
                            .operation = "mask",
                            .words = " roughness rough rgh 粗糙度 ",
                            .suffixes = " r "},
    [TEX_KIND_METALLIC] = {.key = "metallic",
                           .help = "White is bare metal",
                           .role = TEX_ROLE_DATA,
                           .grey = true,
                           .operation = "mask",
                           .words = " metallic metalic metalness metallness metal met mtl 金属度 ",
                           .suffixes = " m mt "},
    [TEX_KIND_OCCLUSION] = {.key = "occlusion",
                            .help = "The share of ambient light that reaches each point",
                            .role = TEX_ROLE_DATA,
                            .grey = true,
                            .absent = {1, 1, 1},
                            .operation = "occlusion",
                            .words = " occlusion ambientocclusion ao mixedao occ 环境光遮蔽 ",
                            .suffixes = " o "},
    [TEX_KIND_OPACITY] = {.key = "opacity",
                          .help = "White is solid, for a cutout",
                          .role = TEX_ROLE_DATA,
                          .grey = true,
                          .absent = {1, 1, 1},
                          .operation = "mask",
                          .words = " opacity transparency opacitymask alpha alphamask 不透明度 ",
                          .suffixes = " a "},
    [TEX_KIND_EMISSION] = {.key = "emission",
                           .help = "The light that the surface gives off",
                           .role = TEX_ROLE_COLOR,
                           .operation = "convert",
                           .words =
                               " emission emissive emissivecolor emissioncolor emit emi 自发光 ",
                           .suffixes = " e "},
    [TEX_KIND_RAMP_MAP] = {.key = "ramp-map",
                           .help = "Chooses a row of the ramp atlas at each point",
                           .role = TEX_ROLE_DATA,
                           .grey = true,
                           .operation = "convert",
                           .words = "",
                           .suffixes = ""},
    [TEX_KIND_SMOOTHNESS] = {.key = "smoothness",
                             .help = "One minus roughness",
                             .role = TEX_ROLE_DATA,
                             .grey = true,
                             .absent = {0.5F, 0.5F, 0.5F},
                             .inverse = TEX_KIND_ROUGHNESS,
                             .operation = "mask",
                             .words = " smoothness glossiness gloss smooth 光泽度 ",
                             .suffixes = ""},
    [TEX_KIND_HEIGHT] = {.key = "height",
                         .help = "White is high",
                         .role = TEX_ROLE_DATA,
                         .grey = true,
                         .absent = {0.5F, 0.5F, 0.5F},
                         .operation = "height",
                         .words =
                             " height hgt ht displacement displace disp parallax bump 高度 置换 ",
                         .suffixes = " h "},
};

const tex_kind_info *tex_kind_describe(tex_kind kind) {
    return kind > TEX_KIND_NONE && kind < TEX_KIND_COUNT ? &kinds[kind] : NULL;
}

tex_kind tex_kind_find(const char *key) {
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        if (tex_same_word(key, kinds[kind].key))
            return kind;
    }
    return TEX_KIND_NONE;
}
