/* Case files. Every file that one names holds the same small matrix, so the disk is never touched. */
#include "cls-fuzz.h"

#include "cls-case-file.h"

static GBytes *
fetch (const char *path G_GNUC_UNUSED, gpointer user_data G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
  static const char contents[] = "1,2,3\n4,5,6\n";

  return g_bytes_new_static (contents, strlen (contents));
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autofree char *text = g_strndup ((const char *) data, size), *written = NULL, *rewritten = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (ClsCase) kase = cls_case_parse (text, "fuzz.clcase", fetch, NULL, &error);
  g_autoptr (ClsCase) again = NULL;

  if (kase == NULL)
    {
      fuzz_check_error (error);
      return 0;
    }

  g_assert_true (cls_case_validate (kase, NULL));
  written = cls_case_to_text (kase);
  again = cls_case_parse (written, "written.clcase", fetch, NULL, &error);
  g_assert_no_error (error);
  rewritten = cls_case_to_text (again);
  g_assert_cmpstr (rewritten, ==, written);
  return 0;
}
