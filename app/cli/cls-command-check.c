/* clscope-cli check: runs a case traced, and reports its findings. */
#include "cls-command.h"

ClsExit
cls_command_check (ClsInvocation *invocation, GError **error)
{
  g_autofree char *timeout = NULL;
  const GOptionEntry entries[] = {
    { "timeout", 0, 0, G_OPTION_ARG_STRING, &timeout, "Stop a launch after this long (default: 30)",
      "SECONDS" },
    G_OPTION_ENTRY_NULL,
  };
  ClsRunOptions options = { 0 };
  g_autoptr (ClsCase) kase = NULL;
  g_autoptr (ClsEngine) engine = NULL;
  g_autoptr (ClsReport) checked = NULL;
  g_autoptr (ClsReport) report = NULL;

  if (!cls_invocation_parse (invocation, entries, 1, 1, error)
      || !cls_invocation_parse_timeout (timeout, &options, error))
    return CLS_EXIT_FAILED;
  kase = cls_invocation_load_case (invocation->argv[0], error);
  engine = kase != NULL ? cls_invocation_new_engine (invocation, error) : NULL;
  checked = engine != NULL ? cls_check (engine, kase, &options, NULL, error) : NULL;
  if (checked == NULL)
    return CLS_EXIT_FAILED;

  /* Only the text report shows the untraced result. */
  report = invocation->json ? cls_report_ref (checked) : cls_report_add_plain_run (checked, engine, NULL);
  return cls_invocation_print_report (invocation, report);
}
