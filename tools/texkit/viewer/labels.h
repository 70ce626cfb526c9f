/* What stands under each picture of a comparison. */
#ifndef TEXKIT_VIEWER_LABELS_H
#define TEXKIT_VIEWER_LABELS_H

#include "viewer/lineup.h"

/* The first picture is labelled with its value of the setting that every other changes. */
void lineup_write_labels(lineup *shown);

#endif
