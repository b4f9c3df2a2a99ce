#include "cls-loader-diagnosis.h"

#include <CL/cl.h>
#include <dlfcn.h>

#define STANDARD_FOLDER "/etc/OpenCL/vendors"
#define NVIDIA_DRIVER "libnvidia-opencl.so.1"
#define PCI_FOLDER "/sys/bus/pci/devices"
#define PCI_DISPLAY_CLASS "0x03"

typedef void *FindExtension (const char *name);
typedef cl_int ListPlatforms (cl_uint room, cl_platform_id *platforms, cl_uint *count);

static const struct
{
  const char *pci_vendor, *maker, *packages;
} gpu_drivers[] = {
  { "0x10de", "NVIDIA", "nvidia-opencl-icd, or the compute package of your NVIDIA driver" },
  { "0x1002", "AMD", "mesa-opencl-icd, or ROCm's OpenCL runtime" },
  { "0x8086", "Intel", "intel-opencl-icd" },
};

static const char *
get_setting (const char *variable)
{
  const char *value = g_getenv (variable);

  return value != NULL && *value != '\0' ? value : NULL;
}

static char *
read_word (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  char *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL) ? g_strstrip (text) : NULL;
}

static void
diagnose_loader (GString *out)
{
  static const char *const variables[] = { "OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH", "OCL_ICD_FILENAMES" };
  Dl_info info = { 0 };

  dladdr (dlsym (RTLD_DEFAULT, "clGetPlatformIDs"), &info);
  g_string_append_printf (out, "Loader: %s\n", info.dli_fname != NULL ? info.dli_fname : "unknown");
  if (info.dli_fname != NULL && strstr (info.dli_fname, "cuda") != NULL)
    g_string_append (out, "  This is CUDA's own. If it misses a driver, put your distribution's first on "
                          "LD_LIBRARY_PATH.\n");

  for (gsize i = 0; i < G_N_ELEMENTS (variables); i++)
    if (get_setting (variables[i]) != NULL)
      g_string_append_printf (out, "  %s is set to %s; unset it to search " STANDARD_FOLDER " alone.\n",
                              variables[i], get_setting (variables[i]));
}

/* A driver stays loaded: many cannot be unloaded safely. */
static void
diagnose_library (GString *out, const char *library)
{
  void *driver = dlopen (library, RTLD_LAZY | RTLD_LOCAL);
  FindExtension *find;
  ListPlatforms *list;
  cl_uint n_platforms = 0;
  cl_int status;

  if (driver == NULL)
    {
      g_string_append_printf (out, "%s does not load: %s\n", library, dlerror ());
      return;
    }

  find = (FindExtension *) dlsym (driver, "clGetExtensionFunctionAddress");
  list = find != NULL ? (ListPlatforms *) find ("clIcdGetPlatformIDsKHR") : NULL;
  if (list == NULL)
    {
      g_string_append_printf (out, "%s loads, but is not an OpenCL driver\n", library);
      return;
    }

  status = list (0, NULL, &n_platforms);
  if (status != CL_SUCCESS || n_platforms == 0)
    g_string_append_printf (out, "%s loads, but offers no platform (error %d). ", library, status);
  else
    g_string_append_printf (out, "%s offers a platform, but no device. ", library);
  g_string_append (out, "Its hardware may be absent, hidden by a setting, or closed to this user.\n");
}

static void
diagnose_file (GString *out, const char *folder, const char *name)
{
  g_autofree char *library = read_word (folder, name);

  g_string_append_printf (out, "  %s: ", name);
  if (library == NULL || *library == '\0')
    g_string_append (out, library == NULL ? "cannot be read\n" : "is empty; it should name a library\n");
  else
    diagnose_library (out, library);
}

static void
diagnose_folder (GString *out, const char *folder)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  gboolean has_files = FALSE;
  const char *name;

  g_string_append_printf (out, "Driver files in %s:\n", folder);
  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    if (g_str_has_suffix (name, ".icd"))
      {
        diagnose_file (out, folder, name);
        has_files = TRUE;
      }
  if (!has_files)
    g_string_append (out, listing != NULL ? "  none\n" : "  none: there is no such folder\n");
}

/* OCL_ICD_VENDORS may name a folder, one driver file or a library. */
static void
diagnose_drivers (GString *out)
{
  const char *chosen = get_setting ("OCL_ICD_VENDORS");
  const char *folder = get_setting ("OPENCL_VENDOR_PATH");
  const char *listed = get_setting ("OCL_ICD_FILENAMES");
  g_auto (GStrv) libraries = g_strsplit (listed != NULL ? listed : "", ":", -1);

  if (folder == NULL)
    folder = STANDARD_FOLDER;

  if (chosen != NULL && g_str_has_suffix (chosen, ".icd"))
    diagnose_file (g_string_append (out, "Driver file:\n"), strchr (chosen, '/') != NULL ? "" : folder,
                   chosen);
  else if (chosen != NULL && strstr (chosen, ".so") != NULL && !g_file_test (chosen, G_FILE_TEST_IS_DIR))
    diagnose_library (g_string_append (out, "Driver:\n  "), chosen);
  else
    diagnose_folder (out, chosen != NULL ? chosen : folder);

  for (char **library = libraries; *library != NULL; library++)
    diagnose_library (g_string_append (out, "  OCL_ICD_FILENAMES: "), *library);
}

static gboolean
has_gpu_of (const char *pci_vendor)
{
  g_autoptr (GDir) listing = g_dir_open (PCI_FOLDER, 0, NULL);
  const char *name;

  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    {
      g_autofree char *device = g_build_filename (PCI_FOLDER, name, NULL);
      g_autofree char *class = read_word (device, "class");
      g_autofree char *vendor = read_word (device, "vendor");

      if (class != NULL && g_str_has_prefix (class, PCI_DISPLAY_CLASS) && g_strcmp0 (vendor, pci_vendor) == 0)
        return TRUE;
    }
  return FALSE;
}

static void
advise (GString *out)
{
  const gboolean nvidia_is_unlisted =
      strstr (out->str, NVIDIA_DRIVER) == NULL && dlopen (NVIDIA_DRIVER, RTLD_LAZY | RTLD_LOCAL) != NULL;

  g_string_append (out, "To get a device (the packages are Debian's):\n");
  if (nvidia_is_unlisted)
    g_string_append (out, "  NVIDIA's driver is installed but not listed: write " NVIDIA_DRIVER
                          " into " STANDARD_FOLDER "/nvidia.icd\n");
  for (gsize i = 0; i < G_N_ELEMENTS (gpu_drivers); i++)
    if (has_gpu_of (gpu_drivers[i].pci_vendor))
      g_string_append_printf (out, "  for this machine's %s GPU, install %s\n", gpu_drivers[i].maker,
                              gpu_drivers[i].packages);
  g_string_append (out, "  for the CPU, install pocl-opencl-icd");
}

char *
cls_loader_diagnosis (void)
{
  g_autoptr (GString) out = g_string_new (NULL);

  diagnose_loader (out);
  diagnose_drivers (out);
  advise (out);
  return g_utf8_make_valid (out->str, -1);
}
