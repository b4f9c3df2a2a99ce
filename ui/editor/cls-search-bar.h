/* Find and replace, for one source view. */
#pragma once

#include <adwaita.h>
#include <gtksourceview/gtksource.h>

#define CLS_TYPE_SEARCH_BAR (cls_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (ClsSearchBar, cls_search_bar, CLS, SEARCH_BAR, AdwBin)

/* @view must outlive @self. */
void cls_search_bar_attach (ClsSearchBar *self, GtkSourceView *view);

/* Shows the bar, with the view's selected text in it. */
void cls_search_bar_open (ClsSearchBar *self);
