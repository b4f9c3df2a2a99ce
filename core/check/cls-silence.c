/* A comment such as "clscope: ignore race" silences findings on its own line, or on the next if it stands
 * alone. It names the kinds, with commas; without any, it silences all. */
#include "cls-detector.h"

static gboolean
names_kind (const char *line, ClsKind kind, gboolean must_stand_alone)
{
  g_autofree char *pattern = g_strconcat (must_stand_alone ? "^\\s*" : "",
                                          "(?://|/\\*).*?clscope:\\s*ignore\\b([a-z, \\t-]*)", NULL);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *list = NULL;
  g_auto (GStrv) words = NULL;

  if (!g_regex_match (regex, line, 0, &match))
    return FALSE;
  list = g_match_info_fetch (match, 1);
  words = g_strsplit_set (g_strstrip (list), ", \t", -1);
  return *list == '\0' || g_strv_contains ((const char *const *) words, cls_kind_get_name (kind));
}

static gboolean
is_silenced_at (const ClsProgram *program, const char *file, int line, ClsKind kind)
{
  for (int above = 0; above < 2; above++)
    {
      g_autofree char *text = cls_program_dup_line (program, &(ClsLocation){ file, line - above });

      if (text != NULL && strcasestr (text, "clscope") != NULL && names_kind (text, kind, above > 0))
        return TRUE;
    }
  return FALSE;
}

gboolean
cls_finding_is_silenced (const ClsFinding *finding, const ClsRun *run)
{
  const ClsLaunchRun *launch = finding->launch >= 0 ? &run->launches[finding->launch] : NULL;
  const ClsRelated other = cls_finding_get_other_side (finding);

  /* A comment cannot excuse a launch that failed, or a result that differs from what the case expects. */
  if (launch == NULL || launch->status != CLS_LAUNCH_DONE || finding->kind == CLS_KIND_WRONG_RESULT)
    return FALSE;
  return is_silenced_at (launch->program, finding->file, finding->line, finding->kind)
         || is_silenced_at (launch->program, other.file, other.line, finding->kind);
}
