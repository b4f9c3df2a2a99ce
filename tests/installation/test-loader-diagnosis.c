/* What `devices` says where the loader finds nothing, with driver files made for each test. */
#include "cls-test-shell.h"

#define DEVICES "\"$CLSCOPE_CLI\" devices"

static void
test_names_loader_and_package (void)
{
  g_autoptr (TestFolder) folder = test_folder_new ();
  g_autofree char *output = test_shell_expect (folder, 2, "OCL_ICD_VENDORS=$PWD " DEVICES);

  g_assert_true (g_regex_match_simple ("Loader: /.*libOpenCL", output, 0, 0));
  g_assert_nonnull (strstr (output, "OCL_ICD_VENDORS is set"));
  g_assert_nonnull (strstr (output, ":\n  none\n"));
  g_assert_nonnull (strstr (output, "install pocl-opencl-icd"));
}

static void
test_tells_each_file_apart (void)
{
  g_autoptr (TestFolder) folder = test_folder_new ();
  g_autofree char *output = NULL;

  test_folder_write (folder, "removed.icd", "libremoved-driver.so\n");
  test_folder_write (folder, "maths.icd", "libm.so.6\n");
  test_folder_write (folder, "empty.icd", "");
  output = test_shell_expect (folder, 2, "OCL_ICD_VENDORS=$PWD " DEVICES);

  g_assert_nonnull (strstr (output, "removed.icd: libremoved-driver.so does not load: "));
  g_assert_nonnull (strstr (output, "maths.icd: libm.so.6 loads, but is not an OpenCL driver"));
  g_assert_nonnull (strstr (output, "empty.icd: is empty"));
  test_shell_assert (folder, 2, "libm.so.6 loads, but", "OCL_ICD_VENDORS=$PWD/maths.icd " DEVICES);
  test_shell_assert (folder, 2, "no such folder", "OCL_ICD_VENDORS=$PWD/absent " DEVICES);
}

static void
test_driver_without_devices (void)
{
  g_autoptr (TestFolder) folder = test_folder_new ();

  test_folder_write (folder, "pocl.icd", "libpocl.so.2\n");
  test_shell_assert (folder, 2, "offers a platform, but no device",
                     "POCL_DEVICES=none OCL_ICD_VENDORS=$PWD " DEVICES);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/loader-diagnosis/names-the-loader-and-a-package", test_names_loader_and_package);
  g_test_add_func ("/loader-diagnosis/tells-each-driver-file-apart", test_tells_each_file_apart);
  g_test_add_func ("/loader-diagnosis/sees-a-driver-without-devices", test_driver_without_devices);
  return g_test_run ();
}
