/* The pipeline: what it keeps, and the footprints that it gives without a window. */
#include "cls-footprint.h"
#include "cls-lesson.h"

static ClsEngine *engine;

static ClsSession *
open_lesson (const char *name)
{
  g_autoptr (ClsCase) kase = cls_case_or_lesson_load (name, NULL);
  ClsSession *session = cls_session_new (engine, kase, NULL);

  g_assert_nonnull (cls_session_check (session, NULL, NULL, NULL));
  return session;
}

/* A cancelled call cannot use the device, so what it still answers was kept. */
static gboolean
is_kept (ClsSession *session, ClsQuestion question, int launch)
{
  g_autoptr (GCancellable) cancelled = g_cancellable_new ();
  gpointer answer;

  g_cancellable_cancel (cancelled);
  answer = cls_session_ask (session, question, launch, cancelled, NULL);
  cls_answer_unref (question, answer);
  return answer != NULL;
}

static void
test_parts_are_added_once (void)
{
  g_autoptr (ClsSession) session = open_lesson ("two-by-two");
  const ClsReport *bare = cls_session_check (session, NULL, NULL, NULL);
  const ClsReport *explained = cls_session_check (session, &(ClsReportOptions){ .causes = TRUE }, NULL, NULL);

  g_assert_true (explained->run == bare->run);
  g_assert_null (cls_report_get_finding (bare, 0)->mended);
  g_assert_nonnull (cls_report_get_finding (explained, 0)->mended);
  g_assert_false (cls_session_needs_search (session));
  g_assert_true (cls_session_check (session, &(ClsReportOptions){ .causes = TRUE }, NULL, NULL) == explained);
  g_assert_true (cls_session_check (session, NULL, NULL, NULL) == explained);
}

static void
test_answers_are_kept (void)
{
  g_autoptr (ClsSession) session = open_lesson ("two-by-two");

  for (ClsQuestion question = 0; question < CLS_N_QUESTIONS; question++)
    {
      g_assert_false (is_kept (session, question, 0));
      cls_answer_unref (question, cls_session_ask (session, question, 0, NULL, NULL));
      g_assert_true (is_kept (session, question, 0));
    }
}

static void
test_only_the_latest_large_answer_is_kept (void)
{
  g_autoptr (ClsSession) session = open_lesson ("two-by-two");
  g_autoptr (ClsCounts) first = cls_session_ask (session, CLS_QUESTION_COUNTS, 0, NULL, NULL);
  g_autoptr (ClsCounts) second = cls_session_ask (session, CLS_QUESTION_COUNTS, CLS_EVERY_LAUNCH, NULL, NULL);

  g_assert_true (is_kept (session, CLS_QUESTION_COUNTS, CLS_EVERY_LAUNCH));
  g_assert_false (is_kept (session, CLS_QUESTION_COUNTS, 0));
  g_assert_true (cls_matrix_equal (first->reads->pdata[0], second->reads->pdata[0]));
}

static ClsFootprint *
trace_topic (ClsSession *session, ClsTopic topic)
{
  const ClsReport *report = cls_session_check (session, NULL, NULL, NULL);
  ClsFootprint *footprint = cls_footprint_new (&topic, report->run->kase, report, NULL, 0);

  cls_footprint_trace (footprint, session, TRUE, NULL);
  return footprint;
}

static void
test_footprint_of_a_wrong_cell (void)
{
  g_autoptr (ClsSession) session = open_lesson ("two-by-two");
  g_autoptr (ClsFootprint) cell =
      trace_topic (session, (ClsTopic){ CLS_TOPIC_CELL, .buffer = 2, .index = 2 });

  g_assert_cmpstr (cell->title, ==, "C[1, 0] = 3312, expected 4756");
  g_assert_cmpuint (cell->work_item.id[0], ==, 2);
  g_assert_cmpint (cls_marks_get_touch (cell->marks->pdata[1], 4, CLS_EVERY_TURN), ==,
                   CLS_TOUCH_READ | CLS_TOUCH_FAULT);
}

/* Both lines are cut from one kept trace of the whole run, which the first must leave whole. */
static void
test_footprints_of_two_lines (void)
{
  g_autoptr (ClsSession) session = open_lesson ("tile-barrier:mended");
  g_autoptr (ClsFootprint) item = trace_topic (session, (ClsTopic){ .kind = CLS_TOPIC_WORK_ITEM });
  const ClsLocation *first = cls_footprint_locate_turn (item, 0);
  const ClsLocation *last = cls_footprint_locate_turn (item, cls_footprint_count_turns (item) - 1);
  g_autoptr (ClsFootprint) load = trace_topic (session, (ClsTopic){ CLS_TOPIC_LINE, .location = *first });
  g_autoptr (ClsFootprint) store = trace_topic (session, (ClsTopic){ CLS_TOPIC_LINE, .location = *last });

  g_assert_cmpstr (load->detail, ==, "512 reads, 512 writes");
  g_assert_cmpstr (store->detail, ==, "0 reads, 256 writes");
}

int
main (int argc, char **argv)
{
  int status;

  g_test_init (&argc, &argv, NULL);
  engine = cls_engine_new (cls_device_choose (NULL, NULL));
  g_test_add_func ("/session/report/parts-are-added-once", test_parts_are_added_once);
  g_test_add_func ("/session/answers/are-kept", test_answers_are_kept);
  g_test_add_func ("/session/answers/only-the-latest-large-one-is-kept",
                   test_only_the_latest_large_answer_is_kept);
  g_test_add_func ("/session/footprint/of-a-wrong-cell", test_footprint_of_a_wrong_cell);
  g_test_add_func ("/session/footprint/of-two-lines", test_footprints_of_two_lines);
  status = g_test_run ();
  cls_engine_unref (engine);
  return status;
}
