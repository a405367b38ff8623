#include "admin/atlas_shelf.h"

#include <stdlib.h>

ShelvedAtlas *atlas_shelf_find(AtlasShelf *shelf, const Level *level)
{
    ShelvedAtlas *found = shelf->first;
    while (found && found->atlas.level != level)
        found = found->next;
    if (found)
        found->was_used = true;
    return found;
}

void atlas_shelf_add(AtlasShelf *shelf, ShelvedAtlas *atlas)
{
    if (shelf->is_closed || atlas_shelf_find(shelf, atlas->atlas.level))
        return;
    atlas->holders++;
    atlas->was_used = true;
    atlas->next = shelf->first;
    shelf->first = atlas;
}

void atlas_shelf_sweep(AtlasShelf *shelf)
{
    for (ShelvedAtlas **link = &shelf->first, *atlas; (atlas = *link);) {
        if (atlas->was_used && !shelf->is_closed) {
            atlas->was_used = false;
            link = &atlas->next;
        } else {
            *link = atlas->next;
            shelved_atlas_release(atlas);
        }
    }
}

void shelved_atlas_release(ShelvedAtlas *atlas)
{
    if (--atlas->holders)
        return;
    atlas_free(&atlas->atlas);
    free(atlas);
}
