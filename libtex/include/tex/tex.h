/* All of libtex. */
#ifndef TEX_TEX_H
#define TEX_TEX_H

#include <tex/api.h>
#include <tex/bake.h>
#include <tex/build.h>
#include <tex/channels.h>
#include <tex/check.h>
#include <tex/color.h>
#include <tex/context.h>
#include <tex/convert.h>
#include <tex/edit.h>
#include <tex/engine.h>
#include <tex/error.h>
#include <tex/file.h>
#include <tex/folder.h>
#include <tex/height.h>
#include <tex/image.h>
#include <tex/import.h>
#include <tex/kinds.h>
#include <tex/layers.h>
#include <tex/mask.h>
#include <tex/material.h>
#include <tex/mesh.h>
#include <tex/normal.h>
#include <tex/operation.h>
#include <tex/params.h>
#include <tex/presets.h>
#include <tex/preview.h>
#include <tex/ramp.h>
#include <tex/schema.h>
#include <tex/stream.h>
#include <tex/tile.h>

#endif
