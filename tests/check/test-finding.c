/* Findings as data: their places, their patches, and the text and JSON that are made of them. */
#include "cls-report.h"

#define DIFF "--- k.cl\n+++ k.cl\n@@ -1,2 +1,3 @@\n a\n+new\n b\n@@ -4,3 +5,3 @@\n d\n-e\n+E\n f\n"

static ClsReport *
new_report_of_race (void)
{
  ClsReport *report = cls_report_new (NULL);
  ClsFinding *race = cls_finding_new (CLS_KIND_RACE, "%s at line %d", "line 5", 5);

  cls_finding_locate (race, NULL, &(ClsLocation){ "k.cl", 5 });
  cls_finding_add_other_side (race, NULL, &(ClsLocation){ "k.cl", 3 }, cls_message_new ("written"));
  cls_finding_add_related (race, NULL, &(ClsLocation){ "k.cl", 2 }, cls_message_new ("mistaken"));
  race->fix = cls_message_new ("Mend line %d.", 2);
  race->patch = cls_patch_parse (DIFF);
  g_ptr_array_add (report->findings, race);
  return report;
}

static void
assert_text_holds (const ClsReport *report, const char *part)
{
  g_autofree char *text = cls_report_to_text (report, FALSE);

  if (strstr (text, part) == NULL)
    g_test_fail_printf ("\"%s\" is not in:\n%s", part, text);
}

static void
test_shows_related_places_as_notes (void)
{
  g_autoptr (ClsReport) report = new_report_of_race ();

  assert_text_holds (
      report, "k.cl:5: error: line 5 at line 5 [race]\nk.cl:2: note: mistaken\nk.cl:3: note: written\n");
  assert_text_holds (report, "\n1 error.");
}

static void
test_lists_each_place_once (void)
{
  g_autoptr (ClsReport) report = new_report_of_race ();
  ClsFinding *race = cls_report_get_finding (report, 0);

  cls_finding_add_related (race, NULL, &(ClsLocation){ "k.cl", 5 }, cls_message_new ("own"));
  cls_finding_add_related (race, NULL, &(ClsLocation){ "k.cl", 3 }, cls_message_new ("again"));
  g_assert_cmpuint (race->related->len, ==, 2);
  assert_text_holds (report, "k.cl:3: note: written; again\n");
}

static ClsLocation
move_into_host (ClsLocation location, G_GNUC_UNUSED gpointer data)
{
  return (ClsLocation){ "host.c", location.line + 20 };
}

static void
test_moves_every_place_and_no_text (void)
{
  g_autoptr (ClsReport) original = new_report_of_race ();
  g_autoptr (ClsReport) report = cls_report_copy (original);

  cls_finding_move (cls_report_get_finding (report, 0), move_into_host, NULL);
  assert_text_holds (report, "host.c:25: error: line 5 at line 25 [race]\nhost.c:22: note: mistaken\n");
  assert_text_holds (report, "Mend line 22.");
  assert_text_holds (report, "+++ host.c\n      @@ -21,2 +21,3 @@");
  assert_text_holds (original, "k.cl:2: note: mistaken");
}

static void
test_survives_json (void)
{
  g_autoptr (ClsReport) report = new_report_of_race (), loaded = cls_report_new (NULL);
  g_autofree char *json = cls_report_to_json (report), *again = NULL;
  g_autoptr (GVariant) root = g_variant_ref_sink (json_gvariant_deserialize_data (json, -1, NULL, NULL));
  g_autoptr (GPtrArray) findings = cls_json_list_elements (root, "findings", G_VARIANT_TYPE_VARDICT);

  g_ptr_array_add (loaded->findings, cls_finding_new_from_json (findings->pdata[0]));
  again = cls_report_to_json (loaded);
  g_assert_cmpstr (again, ==, json);
  g_assert_cmpint (cls_finding_get_other_side (cls_report_get_finding (loaded, 0)).line, ==, 3);
}

static void
test_patch_survives_text (void)
{
  g_autoptr (GArray) patch = cls_patch_parse (DIFF);
  g_autofree char *diff = cls_patch_to_text (patch);

  g_assert_cmpstr (diff, ==, DIFF);
}

static void
test_judges_evidence_in_any_order (void)
{
  g_autoptr (ClsFinding) race = cls_finding_new (CLS_KIND_RACE, "a race");

  g_assert_cmpint (race->severity, ==, CLS_SEVERITY_ERROR);
  cls_finding_add_evidence (race, CLS_EVIDENCE_VALUE_UNUSED);
  cls_finding_add_evidence (race, CLS_EVIDENCE_SAME_VALUE);
  g_assert_cmpint (race->severity, ==, CLS_SEVERITY_NOTE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/finding/shows-related-places-as-notes", test_shows_related_places_as_notes);
  g_test_add_func ("/finding/lists-each-place-once", test_lists_each_place_once);
  g_test_add_func ("/finding/moves-every-place-and-no-text", test_moves_every_place_and_no_text);
  g_test_add_func ("/finding/survives-json", test_survives_json);
  g_test_add_func ("/finding/judges-evidence-in-any-order", test_judges_evidence_in_any_order);
  g_test_add_func ("/patch/survives-text", test_patch_survives_text);
  return g_test_run ();
}
